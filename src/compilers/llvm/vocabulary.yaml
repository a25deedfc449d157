# What LLVM's remarks mean. The fields are those of `Topic` and `Entry` in table.rs.
# A kind with a category is a rejection. `text` serves remarks in logs, which carry no name, and the first
# entry that matches wins.

- topic: inline
  passes: [inline, always-inline, module-inline, sample-profile-inline, sil-inliner]
  kinds:
  - name: AlwaysInline
    outcome: accepted
    text: "^'(?<Callee>.+?)' inlined into '(?<Caller>.+?)'.*\\(cost=always\\)"
    about: Inlined because the callee demands it
    details:
    - {name: benefit-over-cost, text: '\): benefit over cost', about: 'Inlined, as the profile shows that it pays'}
    - {name: empty, text: '\): empty function', about: Inlined because the callee is empty}
  - name: Inlined
    outcome: accepted
    text: "^'(?<Callee>.+?)' inlined into '(?<Caller>.+?)'(?:.*\\(cost=(?<Cost>-?\\d+), threshold=(?<Threshold>-?\\d+))?"
    about: Inlined, at a cost under the threshold
  - name: InlinedSilently
    outcome: accepted
    shown-by-code: inlined-call
    about: Inlined with no remark, as by rustc's own inliner. The debug information shows it
  - name: InlineFail
    category: other
    role: verdict
    text: ^incompatible inlining
    about: The sample profile asks to inline a call that cannot be inlined
  - name: NoDefinition
    category: no-definition
    text: '^(?<Callee>.+?) will not be inlined into (?<Caller>.+?) because its definition is unavailable'
    about: The callee's body is in another unit
    provisional: true
    cure: Build with -flto, or define the callee in a header.
    rustc: >-
      Mark the callee #[inline], or set lto = "thin" in the profile. A function of the C library stays a call.
    swift: Mark the callee @inlinable, or build with -cross-module-optimization.
  - name: TooCostly
    category: too-costly
    text: "^'(?<Callee>.+?)' not inlined into '(?<Caller>.+?)' because too costly.*\\(cost=(?<Cost>-?\\d+), threshold=(?<Threshold>-?\\d+)"
    about: The callee costs more than the threshold
    cure: >-
      Move the callee's rare paths into a function of their own, declare it inline or always_inline, or
      raise -mllvm -inline-threshold. A threshold of 45 means that the call or the callee is taken as cold. One of 0
      means that the call comes before one that never returns, such as exit, and then only always_inline helps.
    rustc: >-
      Move the callee's rare paths into a #[cold] function, or mark it #[inline] or #[inline(always)]. A
      threshold of 45 means that the call or the callee is taken as cold.
    swift: Mark the callee @inline(__always).
  - name: NeverInline
    category: unsupported
    text: "^'(?<Callee>.+?)' not inlined into '(?<Caller>.+?)' because it should never be inlined(?:.*?: (?<Reason>.*))?"
    about: The callee can never be inlined here
    cure: The Reason argument names what is in the way.
    any-language: true
    details:
    - name: stack
      text: '\): (recursive and allocates|stacksize)'
      category: budget
      about: The callee's stack frame is too large for a caller that recurses, or for -finline-max-stacksize
      cure: Shrink the callee's local arrays, or turn the caller's recursion into a loop.
      any-language: true
    - name: cost-over-benefit
      text: '\): cost over benefit'
      category: too-costly
      about: The call is hot, but the profile shows too little gain for the callee's size
      cure: Move the callee's rare paths into a function of their own, or mark it always_inline.
      rustc: 'Move the callee''s rare paths into a #[cold] function, or mark it #[inline(always)].'
    - name: recursive
      text: '\): recursive'
      category: recursive
      about: The callee calls itself
      cure: Turn the recursion into a loop, or put the common case in a wrapper that does not recurse.
      any-language: true
    - name: noinline
      text: '\): noinline'
      category: attribute
      about: The callee or the call is marked noinline
      cure: Remove the attribute. -O0 and -fno-inline put it on every function.
      rustc: >-
        Remove #[inline(never)]. rustc also marks drops on unwinding paths, and the standard library its panics.
      swift: Remove @inline(never).
    - name: optnone
      text: '\): optnone'
      category: attribute
      about: The caller is not optimised
      cure: Compile it with -O1 or higher, without the optnone attribute.
    - name: interposable
      text: '\): interposable'
      category: attribute
      about: Another definition may replace the callee at link time
      cure: Make the callee static or hidden and not weak, or pass -fno-semantic-interposition.
    - name: varargs
      text: '\): (varargs|contains VarArgs)'
      about: The callee uses va_start
      cure: Give the hot path a function with fixed parameters.
    - name: returns-twice
      text: '\): exposes returns.twice'
      about: The callee calls setjmp or the like
      cure: Move the setjmp into a small function of its own.
    - name: dynamic-alloca
      text: '\): (unsupported )?dynamic alloca'
      about: The callee allocates a variable amount of stack
      cure: Use an array of fixed size.
    - name: indirect-branch
      text: '\): (indirect branch|contains indirect branches|blockaddress)'
      about: The callee uses computed goto
      cure: Use a switch.
    - name: conflicting-attributes
      text: '\): (conflicting|incompatible|nullptr definitions)'
      category: incompatible
      about: Caller and callee are compiled with different features
      cure: Give both the same target features and sanitizer attributes.
      rustc: 'Give the caller every #[target_feature] that the callee has.'
    - {name: coroutine, text: '\): unsplited coroutine', about: The callee is a coroutine that is not yet split}
    - {name: noduplicate, text: '\): noduplicate', category: attribute, about: The callee makes a call that may not be copied}
    - {name: intrinsic, text: '\): (uninlinable intrinsic|disallowed inlining)', about: The callee uses an intrinsic that is tied to its frame}
  - name: NotInlined
    category: unsupported
    text: "^'(?<Callee>.+?)' is not (?:inlined|AlwaysInline) into '(?<Caller>.+?)'"
    about: Worth inlining, but the body could not be copied here
    cure: The Reason argument names what is in the way.
    any-language: true
  - name: IncreaseCostInOtherContexts
    category: budget
    text: "^Not inlining\\. Cost of inlining '(?<Callee>.+?)' increases the cost of inlining '(?<Caller>.+?)'"
    about: It would make the caller too big to inline elsewhere
  - name: sil.Inlined
    outcome: accepted
    text: '^(?<Callee>".+?") inlined into (?<Caller>".+?") \(cost = (?<Cost>-?\d+), benefit = (?<Benefit>-?\d+)'
    about: Swift inlined the call, at a cost under its benefit
  - name: sil.Inline
    outcome: accepted
    text: '^Pure call\. Always profitable to inline (?<Callee>".+")'
    about: Swift inlined a call without side effects
  - name: sil.NoInlinedCost
    was: [NoInlinedCost]
    category: too-costly
    text: '^Not profitable to inline function (?<Callee>".+") \(cost = (?<Cost>-?\d+), benefit = (?<Benefit>-?\d+)'
    about: To Swift, the callee costs more than inlining it gains
    swift: Move the callee's rare paths into a function of their own, or mark it @inline(__always).

- topic: inline-cost
  # It repeats what `inline` is about to say.
  passes: [inline-cost]
  only-notes: true
  kinds:
  - {name: NeverInline, outcome: note, text: '[Cc]ost is not fully computed', about: The cost analysis stopped early}

- topic: loop-vectorize
  # The reasons of a loop under `#pragma clang loop` have an empty pass name.
  passes: [loop-vectorize, '']
  named-by: closes
  reasons: ^loop not vectorized
  kinds:
  - name: Vectorized
    outcome: accepted
    text: '^vectorized (?:outer )?loop \(vectorization width: (?<VectorizationFactor>[^,]+), interleaved count: (?<InterleaveCount>\d+)'
    about: The loop was vectorised
    measures: [{argument: VectorizationFactor, name: width}, {argument: InterleaveCount, name: interleave}]
  - name: Interleaved
    outcome: note
    role: analysis
    text: '^interleaved loop \(interleaved count: (?<InterleaveCount>\d+)'
    about: The loop stays scalar, with iterations interleaved
  - name: ''
    outcome: note
    role: analysis
    text: '^loop not distributed: failed explicitly'
    about: A pragma asked to split a loop, in vain. That remark has no pass either, and transform-warning has the verdict
  - name: UnknownReason
    category: other
    shown-by-code: scalar-loop
    about: The loop is scalar in the machine code, and the remarks do not say which of their reasons is its own
    cure: Put the loop in a function of its own that is never inlined, and its remarks are the only ones there.
    any-language: true
  - name: MissedDetails
    outcome: note
    role: frame
    group: closes
    text: '^loop not vectorized(?: \(Force.*)?$'
    about: Closes the reasons of a loop that stays scalar
  - name: VectorizationNotBeneficial
    category: unprofitable
    stands-alone: true
    text: indicates that vectorization is not beneficial
    about: The cost model prefers the scalar loop
    cure: 'Allow wider vectors with -march, or force it with #pragma clang loop vectorize(enable).'
    rustc: Allow wider vectors with -C target-cpu.
  - name: InterleavingNotBeneficial
    outcome: note
    role: analysis
    text: indicates that interleaving is not beneficial$
    about: The cost model prefers not to interleave
  - name: InterleavingNotBeneficialAndDisabled
    outcome: note
    role: analysis
    text: interleaving is not beneficial and is explicitly disabled
    about: Interleaving is neither wanted nor allowed
  - name: InterleavingBeneficialButDisabled
    outcome: note
    role: analysis
    text: interleaving is beneficial but is explicitly disabled
    about: Interleaving would pay, and is turned off
  - name: InterleavingAvoided
    outcome: note
    role: analysis
    text: Ignoring UserIC
    about: The requested interleave count was not used
  - name: InterleavingUnsafe
    outcome: note
    text: ^Ignoring user-specified interleave count
    about: The requested interleave count might be unsafe, and was not used
  - name: HistogramPreventsScalarInterleaving
    outcome: note
    text: ^Unable to interleave without vectorization
    about: A loop that updates a histogram is not interleaved as scalars
  - name: VectorMixedPrecision
    outcome: note
    text: ^floating point conversion changes vector width
    about: The loop converts between float and double, which halves its vectors
    cure: Write float constants with an f, and call the float forms of maths functions.
  - name: VectorizationFactor
    outcome: note
    text: ^User-specified vectorization factor
    about: The requested width was unsafe or unsupported, and another was chosen
  - name: VectorizationCodeSize
    outcome: note
    text: ^Code-size may be reduced
    about: A forced loop needs run-time tests, though it is optimised for size
  - name: ScalableVectorizationDisabled
    outcome: note
    text: ^Scalable vectorization is explicitly disabled
    about: Only vectors of fixed width were considered
  - name: ScalableVFUnfeasible
    outcome: note
    text: '[Ss]calable vectorization (is )?(not supported|unfeasible)'
    about: Scalable vectors do not fit the loop. Fixed ones still may
  - name: InvalidCost
    outcome: note
    text: with invalid costs prevented vectorization
    about: An instruction rules out some widths. Others may remain
  - name: AllDisabled
    category: attribute
    stands-alone: true
    text: vectorization and interleaving are explicitly disabled
    about: Turned off for this loop, or it is already vectorised
    provisional: true
  - name: MissedForceOnly
    category: attribute
    stands-alone: true
    text: only vectorizing loops that explicitly request it
    about: At this level of optimisation, only loops with a pragma are vectorised
    rustc: Set opt-level = 3.
  - name: MissedExplicitlyDisabled
    category: attribute
    stands-alone: true
    text: vectorization is explicitly disabled
    about: A pragma or a flag turns it off for this loop
  - name: CantComputeNumberOfIterations
    category: trip-count
    text: could not determine number of loop iterations
    about: The trip count is not known on entry
    cure: Count to a bound held in a local variable, with no other way out of the loop.
    rustc: 'Iterate over slices, or cut them to one length before the loop: each bounds check is an early exit.'
  - name: UnsupportedUncountableLoop
    category: trip-count
    text: Cannot vectorize uncountable loop
    about: The loop ends on a condition that cannot be counted
    cure: Find the length first, then loop to it.
    any-language: true
  - name: NoInductionVariable
    category: trip-count
    text: '(^|: )loop induction variable could not be identified'
    about: No variable steps evenly through the loop
    cure: Index with one integer counter.
    any-language: true
  - name: NoIntegerInductionVariable
    category: trip-count
    text: integer loop induction variable could not be identified
    about: Only a floating-point variable steps evenly through the loop
    cure: Index with one integer counter.
    any-language: true
  - name: UnknownLatchExitCountEarlyExitLoop
    category: trip-count
    text: Cannot determine exact exit count for latch
    about: A loop with an early exit has no known bound
  - name: SingleIterationLoop
    category: unprofitable
    text: loop trip count is one
    about: The loop runs once
  - name: TripCountWrapped
    category: trip-count
    text: loop trip count wrapped to 0
    about: The trip count does not fit the counter's type
  - name: LowTripCount
    category: unprofitable
    text: loop trip count is too low
    about: The loop runs too few times to gain
  - name: TooManyUncountableEarlyExits
    category: control-flow
    text: more than one early exit
    about: The loop has several early exits
    cure: Combine the exit conditions into one.
    rustc: 'Iterate over slices, or cut them to one length before the loop: each bounds check is an early exit.'
  - name: EarlyExitNotLatchPredecessor
    category: control-flow
    text: Cannot vectorize early exit loop$
    about: The early exit is not the last test of the loop
  - name: EarlyExitTooManySuccessors
    category: control-flow
    text: Incorrect number of successors from early exiting block
    about: The early exit is a switch
  - name: RecurrencesInEarlyExitLoop
    category: control-flow
    text: early exit loop with reductions or recurrences
    about: A loop with an early exit also accumulates
    cure: Find where the loop ends first, then do its work in a loop without a break.
    rustc: 'Iterate over slices, or cut them to one length before the loop: each bounds check is an early exit.'
  - name: WritesInEarlyExitLoop
    category: control-flow
    text: early exit loop with (complex )?writes to memory|to memory unsupported in early exit
    about: A loop with an early exit also stores
    cure: Find where the loop ends first, then do its work in a loop without a break.
    rustc: 'Iterate over slices, or cut them to one length before the loop: each bounds check is an early exit.'
  - name: NoConditionLoadForEarlyExitLoop
    category: control-flow
    text: with store but no supported condition load
    about: A loop that stores has an early exit whose test is no plain load
  - name: EarlyExitLoadInvariantAddress
    category: control-flow
    text: exit condition depends on load with an address
    about: A loop that stores has an early exit that tests an address which does not step
  - name: ConditionalUncountableExitLoad
    category: control-flow
    text: uncountable exit not guaranteed to execute
    about: A loop that stores has an early exit that is tested on only some iterations
  - name: CantVectorizeAliasWithCriticalUncountableExitLoad
    category: alias
    text: uncountable exit load address does not alias
    about: A store may change what the loop's early exit tests
  - name: CantVectorizeUnsafeDependencyForEELoopWithSideEffects
    category: dependence
    text: unsafe dependencies in uncountable exit loop
    about: In a loop with an early exit, an iteration may read what an earlier one wrote
  - name: PotentiallyFaultingEarlyExitLoop
    category: control-flow
    text: potentially faulting early exit loop
    about: Reading past the early exit might fault
  - name: EarlyExitLoopWithStridedFaultOnlyFirstLoad
    category: control-flow
    text: strided fault-only-first load
    about: Reading past the early exit, with a stride, might fault
  - name: NonReadOnlyEarlyExitLoop
    category: control-flow
    text: non-read-only early exit loop
    about: A loop with an early exit also has effects
  - name: UnsafeOperationsEarlyExitLoop
    category: control-flow
    text: operations that cannot be speculatively executed
    about: A loop with an early exit has an operation that might trap
  - name: NoLatchEarlyExit
    category: control-flow
    about: A loop with an early exit has several ways back
  - name: UncountableEarlyExitLoopsDisabled
    category: control-flow
    text: uncountable early exit is not enabled
    about: The loop has an early exit, and such loops are turned off
  - name: UncountableEarlyExitUnsupported
    category: control-flow
    text: early exit loops requiring a scalar epilogue
    about: A loop with an early exit would need a scalar remainder
  - name: PotentiallyFaultingLoadsNotSupported
    category: control-flow
    text: loops with potentially faulting load
    about: Reading past the early exit might fault
  - name: UnsupportedOuterLoop
    category: control-flow
    text: '[Uu]nsupported outer loop'
    about: An outer loop of a form that is not handled
  - name: CFGNotUnderstood
    category: control-flow
    text: control flow is not understood
    about: The loop has an unusual shape
    rustc: 'Iterate over slices, or cut them to one length before the loop: each bounds check is an early exit.'
  - name: LoopContainsUnsupportedSwitch
    was: [LoopContainsSwitch]
    category: control-flow
    text: contains an? (unsupported )?switch
    about: The loop holds a switch
    cure: Use conditional expressions or a table, or move the switch out of the loop.
    rustc: Use if expressions or a table, or move the match out of the loop.
  - name: LoopContainsUnsupportedTerminator
    category: control-flow
    text: contains an unsupported terminator
    about: The loop holds a call that may throw, or a computed goto
  - name: NoCFGForSelect
    category: control-flow
    text: ontrol flow cannot be substituted for a select
    about: A branch in the loop cannot become a select
  - name: CantVectorizeLibcall
    category: call
    text: (call instruction|library call) cannot be vectorized
    about: The loop calls a function with no vector form
    cure: Let the callee be inlined. For maths functions, pass -fno-math-errno and -fveclib.
    rustc: 'Mark the callee #[inline]. Methods such as sin and exp have no vector form.'
  - name: CantVectorizeInstructionReturnType
    category: unsupported
    text: instruction return type cannot be vectorized
    about: A value's type has no vector form
  - name: CantVectorizeIntrinsic
    category: unsupported
    text: intrinsic instruction cannot be vectorized
    about: An intrinsic needs an operand that is the same in every iteration
  - name: CantVectorizeNontemporalStore
    category: unsupported
    text: nontemporal store instruction
    about: A non-temporal store has no vector form on this target
  - name: CantVectorizeNontemporalLoad
    category: unsupported
    text: nontemporal load instruction
    about: A non-temporal load has no vector form on this target
  - name: CantVectorizeStore
    category: unsupported
    text: '[Ss]tore instruction cannot be vectorized'
    about: A stored value's type has no vector form
  - name: ConditionalStore
    category: control-flow
    text: store that is conditionally executed
    about: A store runs on only some iterations
  - name: NoImplicitFloat
    category: attribute
    text: due to NoImplicitFloat attribute
    about: The function may not use vector registers, as in a kernel
  - name: UnsafeFP
    category: unsupported
    text: due to unsafe FP support
    about: The target's vectors do not round as its scalars do
    cure: Pass -ffast-math.
  - name: CantVectorizeInstruction
    category: unsupported
    text: instruction cannot be vectorized
    about: An instruction reads or writes memory in an unknown way, most often a call
  - name: NonSimpleLoad
    category: unsupported
    text: read with atomic ordering or volatile read
    about: The loop has an atomic or volatile load
  - name: NonSimpleStore
    category: unsupported
    text: write with atomic ordering or volatile write
    about: The loop has an atomic or volatile store
  - name: NonReductionValueUsedOutsideLoop
    category: dependence
    text: could not be identified as reduction
    about: A value carried between iterations is no reduction
    cure: Accumulate with one plain sum, minimum or maximum, and derive other values from the counter.
    any-language: true
  - name: ValueUsedOutsideLoop
    category: dependence
    text: value cannot be used outside the loop
    about: A value of the last iteration is used afterwards
  - name: UnsafeDep
    was: [UnsafeMemDep]
    category: dependence
    text: unsafe dependent memory operations
    about: An iteration may read what an earlier one wrote
    cure: Write to a separate array, or split the loop.
    any-language: true
  - name: CantVectorizeStoreToLoopInvariantAddress
    category: dependence
    text: to a loop invariant address
    about: Every iteration stores to the same address
  - name: CantReorderFPOps
    category: dependence
    text: safe to reorder floating-point operations
    about: Reordering would change a floating-point result
    cure: >-
      Put #pragma clang fp reassociate(on) at the start of the function, pass -ffast-math, or keep several
      partial sums yourself.
    rustc: Keep several partial sums yourself, for example in an array over chunks_exact(8).
  - name: CantIdentifyArrayBounds
    category: alias
    text: cannot identify array bounds
    about: Overlap cannot be tested, as an access has no known range
    cure: Mark the pointers restrict, or index them by the loop counter.
    rustc: >-
      Index by the loop counter. Pass the arrays as separate & and &mut slice parameters, which cannot
      overlap.
  - name: CantCheckMemDepsAtRunTime
    category: alias
    text: cannot check memory dependencies at runtime
    about: Overlap cannot be tested at run time
    cure: Mark the pointers restrict.
    rustc: Pass the arrays as separate & and &mut slice parameters, which cannot overlap.
  - name: CantReorderMemOps
    category: alias
    text: safe to reorder memory operations
    about: Too many overlap tests would be needed
    cure: Mark the pointers restrict.
    rustc: Pass the arrays as separate & and &mut slice parameters, which cannot overlap.
  - name: CantVersionLoopWithOptForSize
    category: budget
    text: runtime .* checks needed\. Enable
    about: Run-time tests are needed, and the loop is optimised for size
    cure: 'Use -O2, or force it with #pragma clang loop vectorize(enable).'
  - name: NoTailLoopWithOptForSize
    category: budget
    text: cannot optimize for size and vectorize
    about: A scalar remainder is needed, and the loop is optimised for size
    cure: 'Use -O2, or force it with #pragma clang loop vectorize(enable).'
  - name: TooManyMemoryRuntimeChecks
    category: alias
    text: too many memory checks needed
    about: Too many overlap tests would be needed
    cure: Mark the pointers restrict.
    rustc: Pass the arrays as separate & and &mut slice parameters, which cannot overlap.
  - name: TooManySCEVRunTimeChecks
    category: budget
    text: Too many SCEV assumptions
    about: Too many tests would be needed that no index wraps
    cure: Index with a counter as wide as a pointer.
    any-language: true
  - name: CantVersionLoopWithDivergentTarget
    category: unsupported
    text: Not enabled for divergent target
    about: Run-time tests are needed, and the target is a GPU

- topic: transform-warning
  passes: [transform-warning]
  kinds:
  - name: FailedRequestedVectorization
    category: other
    text: '^loop not vectorized: the optimizer was unable'
    about: A pragma asked for vectorisation, in vain
    cure: The loop-vectorize remarks at the same loop say why.
  - name: FailedRequestedUnrolling
    category: other
    text: ^loop not unrolled
    about: A pragma asked for unrolling, in vain
  - {name: FailedRequestedInterleaving, category: other, text: ^loop not interleaved, about: 'A pragma asked for interleaving, in vain'}
  - {name: FailedRequestedUnrollAndJamming, category: other, text: ^loop not unroll-and-jammed, about: 'A pragma asked to unroll and jam, in vain'}
  - name: FailedRequestedDistribution
    category: other
    text: '^loop not distributed: the optimizer was unable'
    about: A pragma asked to split a loop, in vain

- topic: slp-vectorizer
  passes: [slp-vectorizer]
  kinds:
  - name: StoresVectorized
    outcome: accepted
    text: '^Stores SLP vectorized with cost (?<Cost>-?\d+)'
    about: Neighbouring stores became one vector store
  - name: VectorizedList
    outcome: accepted
    text: '^SLP vectorized with cost (?<Cost>-?\d+)'
    about: Like operations became one vector operation
  - name: VectorizedHorizontalReduction
    outcome: accepted
    text: '^Vectorized horizontal reduction with cost (?<Cost>-?\d+)'
    about: A chain of operations became a vector reduction
  - name: NotBeneficial
    category: unprofitable
    role: analysis
    text: '^List vectorization was possible but not beneficial with cost (?<Cost>-?\d+)'
    about: A group of operations is cheaper as scalars
  - name: HorSLPNotBeneficial
    category: unprofitable
    role: analysis
    text: ^Vectorizing horizontal reduction is possible
    about: A reduction is cheaper as scalars
  - name: NotPossible
    category: unsupported
    role: analysis
    text: '^Cannot SLP vectorize list: (vectorization was impossible|only)'
    about: A group of operations fits no vector width
  - name: UnsupportedType
    category: unsupported
    role: analysis
    text: '^Cannot SLP vectorize list: type'
    about: The operations' type has no vector form
  - name: SmallVF
    category: unprofitable
    role: analysis
    text: '^Cannot SLP vectorize list: vectorization factor'
    about: Fewer than two operations would share a vector

- topic: loop-unroll
  passes: [loop-unroll]
  kinds:
  - name: FullyUnrolled
    outcome: accepted
    text: '^completely unrolled loop with (?<UnrollCount>\d+)'
    removes-loop: true
    about: The loop was replaced by its iterations
  - name: PartialUnrolled
    outcome: accepted
    text: '^unrolled loop by a factor of (?<UnrollCount>\d+)'
    about: The loop's body was repeated
  - name: Peeled
    outcome: accepted
    text: 'peeled loop by (?<PeelCount>\d+)'
    about: The first iterations were moved out of the loop
  - name: FullUnrollAsDirectedTooLarge
    category: too-costly
    text: fully unroll loop as directed.*too large
    about: Unrolled as the pragma asks, the loop would be too large
  - name: UnrollAsDirectedTooLarge
    category: too-costly
    text: unroll loop as directed.*too large
    about: Any unrolling would make the loop too large
  - name: CantFullUnrollAsDirectedRuntimeTripCount
    category: trip-count
    text: has a runtime trip count
    about: A pragma asks for full unrolling, and the trip count is not constant
  - name: DifferentUnrollCountFromDirected
    outcome: note
    text: unroll loop the number of times directed
    about: The loop was unrolled by another count than the pragma asks

- topic: TTI
  passes: [TTI]
  role: analysis
  kinds:
  - name: DontUnroll
    outcome: note
    text: ^advising against unrolling
    about: The target advises against unrolling a loop with a call

- topic: licm
  passes: [licm]
  role: analysis
  kinds:
  - name: Hoisted
    outcome: accepted
    text: ^hoisting
    about: An instruction was moved before its loop
  - name: InstSunk
    outcome: accepted
    text: ^sinking
    about: An instruction was moved after its loop
  - name: PromoteLoopAccessesToScalar
    outcome: accepted
    text: ^Moving accesses to memory location
    about: A memory location lives in a register during the loop
  - name: LoadWithLoopInvariantAddressInvalidated
    category: alias
    text: may invalidate its value
    about: A store or call in the loop may change what is loaded
    cure: Copy the value to a local variable before the loop, or mark the pointers restrict.
    rustc: Copy the value to a local variable before the loop.
  - name: LoadWithLoopInvariantAddressCondExecuted
    category: control-flow
    text: conditionally executed
    about: The load does not run on every iteration, and might fault
    cure: Load the value before the loop.
    any-language: true

- topic: gvn
  passes: [gvn]
  role: analysis
  kinds:
  - name: LoadPRE
    outcome: accepted
    text: ^load eliminated by PRE
    about: A load was moved to the only paths that need it
  - name: LoadClobbered
    category: alias
    text: '^load of type (?<Type>.+?) not eliminated'
    about: A store or call in between may change what is loaded
    cure: Keep the value in a local variable, or mark the pointers restrict.
    rustc: Keep the value in a local variable.
  - name: LoadElim
    outcome: accepted
    text: '^load of type (?<Type>.+?) eliminated'
    about: A load was replaced by a value already at hand

- topic: regions
  passes: [polly-detect]
  named-by: opens
  kinds:
  - {name: RejectionErrors, outcome: note, role: frame, group: opens, about: Opens the reasons of a rejected region}
  - {name: InvalidScopEnd, outcome: note, role: frame, about: Marks the end of a rejected region}
  - {name: InvalidTerminator, category: control-flow, about: A block ends in neither a branch nor a switch}
  - {name: IrreducibleRegion, category: control-flow, about: A cycle has several entries}
  - {name: UnreachableInExit, category: control-flow, about: The region's exit is unreachable code}
  - {name: IndirectPredecessor, category: control-flow, about: The region is entered by a computed goto}
  - {name: UndefCond, category: non-affine, about: A branch tests an undefined value}
  - {name: InvalidCond, category: non-affine, about: A condition is neither constant nor a comparison}
  - {name: UndefOperand, category: non-affine, about: A comparison has an undefined operand}
  - {name: NonAffBranch, category: non-affine, about: A condition is not affine}
  - {name: NoBasePtr, category: non-affine, about: An access has no base pointer}
  - {name: UndefBasePtr, category: non-affine, about: An access has an undefined base pointer}
  - {name: VariantBasePtr, category: non-affine, about: A base pointer changes inside the region}
  - {name: NonAffineAccess, category: non-affine, about: An index is not affine}
  - {name: DifferentArrayElementSize, category: unsupported, about: One array is accessed with several element sizes}
  - {name: LoopBound, category: trip-count, about: A loop's bound is not affine}
  - name: LoopHasNoExit
    category: control-flow
    about: A loop never ends
    details:
    - {name: only-some-latches, text: latches, about: Only a part of a loop is inside the region}
  - {name: ReportLoopHasMultipleExits, category: control-flow, about: A loop has several exits}
  - {name: FuncCall, category: call, about: A call has side effects, cure: Let the callee be inlined.}
  - {name: NonSimpleMemoryAccess, category: unsupported, about: An access is volatile or atomic}
  - {name: Alias, category: alias, about: Two arrays may overlap, cure: Mark the pointers restrict.}
  - {name: IntToPtr, category: unsupported, about: A pointer is made from an integer}
  - {name: Alloca, category: unsupported, about: The region allocates stack}
  - {name: UnknownInst, category: unsupported, about: An instruction is not understood}
  - {name: Entry, category: control-flow, about: The region holds the function's entry block}
  - {name: Unprofitable, category: unprofitable, about: The region has too little to optimise}

- topic: polly-scops
  passes: [polly-scops]
  kinds:
  - {name: ScopEntry, outcome: note, role: frame, about: Marks the start of a region that Polly models}
  - name: ScopEnd
    outcome: accepted
    role: verdict
    about: The region was modelled
    details:
    - {name: dismissed, text: dismissed, category: unprofitable, about: The region was modelled and then dropped}
  - name: AssumpRestrict
    about: The region is optimised under an assumption that is tested at run time
    details:
    - {name: aliasing, text: ^No-aliasing, about: Assumes that arrays do not overlap}
    - {name: in-bounds, text: ^Inbounds, about: Assumes that indices stay in their dimensions}
    - {name: overflow, text: ^No-overflows, about: Assumes that no index overflows}
    - {name: sign, text: ^Signed-unsigned, about: Assumes that a value is not negative}
    - {name: complexity, text: ^Low complexity, about: Gave up on conditions that are too complex}
    - {name: error-block, text: ^No-error, about: Assumes that no error path is taken}
    - {name: finite, text: ^Finite loop, about: Assumes that a loop ends}
    - {name: invariant-load, text: ^Invariant load, about: Assumes that a load does not change}
    - {name: delinearization, text: ^Delinearization, about: Assumes the shape of an array}

- topic: bounds-check
  passes: [bounds-check]
  kinds:
  - name: BoundsCheck
    category: other
    shown-by-code: bounds-check
    about: An index or a range is checked against its bounds at run time
    rustc: >-
      Let the compiler see that the index is in bounds: use an iterator or zip, cut the slice to its length once before
      the loop, or assert the largest index first.

- topic: regalloc
  passes: [regalloc]
  role: analysis
  kinds:
  - {name: LoopSpillReloadCopies, outcome: note, text: generated in loop, about: 'Spills, reloads and copies in a loop'}
  - name: SpillReloadCopies
    outcome: note
    text: generated in function
    about: Spills, reloads and copies in a function
    measures: [{argument: NumSpills, name: spills}, {argument: NumReloads, name: reloads}]

- topic: asm-printer
  passes: [asm-printer]
  kinds:
  - {name: InstructionCount, outcome: note, text: '^(?<NumInstructions>\d+) instructions', about: A function's size}
  - {name: InstructionMix, outcome: note, text: '^BasicBlock:', about: The instructions of a block}

- topic: prologepilog
  passes: [prologepilog]
  kinds:
  - name: StackSize
    outcome: note
    text: "^(?<NumStackBytes>\\d+) stack bytes in function(?: '(?<Function>.+)')?"
    about: A function's stack frame size
    # The allocator is silent about a function without spills, and this remark is made for every function.
    measures: [{name: spills}, {name: reloads}]

- topic: stack-frame-layout
  passes: [stack-frame-layout]
  kinds:
  - {name: StackLayout, outcome: note, text: '^Function: (?<Function>.+)', about: A function's stack slots}

- topic: size-info
  passes: [size-info]
  kinds:
  - {name: FunctionMISizeChange, outcome: note, text: MI Instruction count, about: A pass changed a function's machine code size}
  - {name: FunctionIRSizeChange, outcome: note, text: 'Function: .*IR instruction count', about: A pass changed a function's size}
  - {name: IRSizeChange, outcome: note, text: IR instruction count, about: A pass changed a unit's size}

- topic: sdagisel
  passes: [sdagisel]
  role: analysis
  kinds:
  - {name: FastISelFailure, outcome: note, text: ^FastISel, about: The quick instruction selector left something to the full one}

- topic: tailcallelim
  passes: [tailcallelim]
  role: analysis
  kinds:
  - {name: tailcall-recursion, outcome: accepted, role: verdict, text: tail recursion into loop, about: Tail recursion became a loop}
  - {name: tailcall-readnone, outcome: accepted, text: tail call candidate, about: A call may become a jump}

- topic: loop-idiom
  passes: [loop-idiom]
  kinds:
  - {name: ProcessLoopStridedStore, outcome: accepted, removes-loop: true, text: ^Transformed loop-strided store, about: A loop became a memset}
  - {name: ProcessLoopStoreOfLoopLoad, outcome: accepted, removes-loop: true, text: ^Formed a call to, about: A loop became a memcpy or memmove}
  - {name: recognizeAndInsertStrLen, outcome: accepted, removes-loop: true, text: '^Transformed \w* loop idiom', about: A loop became a strlen}
  - name: LoopMayAccessLoad
    category: alias
    role: analysis
    text: The loop may access load location
    about: A copying loop stays a loop, as it may write what it reads
  - name: LoopMayAccessStore
    category: alias
    role: analysis
    text: The loop may access store location
    about: A copying loop stays a loop, as it may use what it writes

- topic: loop-delete
  passes: [loop-delete]
  kinds:
  - {name: Invariant, outcome: accepted, removes-loop: true, text: because it is invariant, about: A loop without effect was deleted}
  - {name: NeverExecutes, outcome: accepted, removes-loop: true, text: never executes, about: A loop that never runs was deleted}

- topic: instcombine
  passes: [instcombine]
  role: analysis
  kinds:
  - {name: simplify-libcalls, outcome: accepted, text: '^folded ', about: A call of the C library became something simpler}

- topic: shrink-wrap
  passes: [shrink-wrap]
  role: analysis
  kinds:
  - name: UnsupportedIrreducibleCFG
    category: control-flow
    text: ^Irreducible CFGs are not supported
    about: The prologue stays at the entry, as a cycle has several entries

- topic: argpromotion
  passes: [argpromotion]
  role: analysis
  kinds:
  - {name: ArgumentPromoted, outcome: accepted, text: ^promoting argument, about: A pointer argument is now passed by value}
  - {name: ArgumentRemoved, outcome: accepted, text: ^eliminating argument, about: An unused pointer argument was removed}

- topic: deadargelim
  passes: [deadargelim]
  role: analysis
  kinds:
  - {name: ArgumentRemoved, outcome: accepted, text: ^eliminating argument, about: An unused argument was removed}
  - {name: ReturnValueRemoved, outcome: accepted, text: ^removing return value, about: An unused result was removed}

- topic: hardening
  # They tell what a flag such as -ftrivial-auto-var-init or -fstack-protector added.
  passes: [annotation-remarks, stack-protector, gisel-irtranslator-memsize]
  only-notes: true
  kinds:
  - {name: AnnotationSummary, outcome: note, text: '^Annotated \d+ instructions', about: How many instructions a flag added to a function}
  - {name: AutoInitStore, outcome: note, text: ^Store inserted by, about: A store initialises a variable}
  - {name: AutoInitIntrinsicCall, outcome: note, text: '^Call to \S+ inserted by', about: A call initialises a variable}

- topic: kernel-resource-usage
  passes: [kernel-resource-usage]
  only-notes: true
  kinds:
  - {name: FunctionName, outcome: note, text: '^Function Name: (?<Function>.+)', about: Names the GPU kernel whose figures follow}
  - name: NumSGPR
    outcome: note
    text: '^(?:Total)?SGPRs: (?<NumSGPR>\d+)'
    measures: [{argument: NumSGPR, name: sgprs}]
    about: A kernel's scalar registers
  - name: NumVGPR
    outcome: note
    text: '^VGPRs: (?<NumVGPR>\d+)'
    measures: [{argument: NumVGPR, name: vgprs}]
    about: A kernel's vector registers
  - name: NumAGPR
    outcome: note
    text: '^AGPRs: (?<NumAGPR>\d+)'
    measures: [{argument: NumAGPR, name: agprs}]
    about: A kernel's accumulation registers
  - name: ScratchSize
    outcome: note
    text: '^ScratchSize \[bytes/\w+\]: (?<ScratchSize>\d+)'
    measures: [{argument: ScratchSize, name: scratch}]
    about: A kernel's bytes of private memory for each lane
  - name: Occupancy
    outcome: note
    text: '^Occupancy \[waves/SIMD\]: (?<Occupancy>\d+)'
    measures: [{argument: Occupancy, name: occupancy}]
    about: A kernel's waves that can run at once on each SIMD unit
  - name: SGPRSpill
    outcome: note
    text: '^SGPRs Spill: (?<SGPRSpill>\d+)'
    measures: [{argument: SGPRSpill, name: sgpr-spills}]
    about: A kernel's spilled scalar registers
  - name: VGPRSpill
    outcome: note
    text: '^VGPRs Spill: (?<VGPRSpill>\d+)'
    measures: [{argument: VGPRSpill, name: vgpr-spills}]
    about: A kernel's spilled vector registers
  - name: BytesLDS
    outcome: note
    text: '^LDS Size \[bytes/block\]: (?<BytesLDS>\d+)'
    measures: [{argument: BytesLDS, name: lds}]
    about: A kernel's bytes of shared memory for each block
  - {name: DynamicStack, outcome: note, text: '^Dynamic Stack: (?<DynamicStack>\w+)', about: Whether a kernel's stack has no fixed size}

- topic: devirtualize
  passes: [sil-devirtualizer, sil-speculative-devirtualizer]
  kinds:
  - {name: sil.ClassMethodDevirtualized, outcome: accepted, text: ^Devirtualized call to class method, about: A call of a Swift class's method became direct}
  - {name: sil.SpecDevirt, outcome: accepted, text: ^Devirtualized call with run-time checks, about: A Swift method call tests for each subclass}

- topic: assembly-vision
  # Swift tags each retain, release and allocation as missed.
  passes: [sil-assembly-vision-remark-gen, sil-opt-remark-gen]
  only-notes: true
  kinds:
  - {name: sil.memory, outcome: note, text: '^(retain|release|heap allocated|stack allocated) ', about: 'Swift code retains, releases or allocates here'}
