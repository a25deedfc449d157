# What GCC's records mean. The fields are those of `Topic` and `Entry` in table.rs.
# GCC gives its reasons only as English, so these names are ours, and must not change. `text` sees the
# first line of a message, with each function, statement and expression in it replaced by `@`. The first
# entry that matches wins, and a kind with a category is a rejection.

- topic: inline
  passes: [inline, einline]
  kinds:
  - name: AlwaysInline
    outcome: accepted
    text: '^Inlining @ into @ \(always_inline'
    about: Inlined because the callee demands it
  - name: Inlined
    outcome: accepted
    text: '^Inlin(?:ed|ing) @ into @(?:.* and size (?<Size>\d+), net change of (?<Growth>[-+]?\d+))?'
    about: The call was inlined
  - name: MadeDirect
    outcome: note
    role: analysis
    text: '^converting indirect call'
    about: Inlining showed the target of an indirect call
  - name: MadeUnreachable
    outcome: note
    role: analysis
    text: '^discovered direct call to non-function'
    about: Inlining showed that the target of an indirect call is no function
  - name: BodyNotAvailable
    category: no-definition
    text: function body not available
    about: The callee's body is in another unit
    cure: Build with -flto, or define the callee in a header.
    provisional: true
    details:
    - name: builtin
      text: '-> [^(]*\b__(builtin|atomic|sync)_'
      role: analysis
      about: The callee is built into GCC, which expands it itself or calls the library
  - name: MaxInlineInsnsAuto
    category: too-costly
    text: max-inline-insns-auto limit
    about: Too large for a callee that is not declared inline
    cure: Declare the callee inline, use -O3, or raise --param max-inline-insns-auto.
  - name: MaxInlineInsnsSingle
    category: too-costly
    text: max-inline-insns-single limit
    about: Too large even for a callee that is declared inline
    cure: Move its rare paths into a function of their own, or raise --param max-inline-insns-single.
  - name: EarlyGrowthPerCall
    category: too-costly
    text: 'growth (?<Growth>\d+) exceeds --param early-inlining-insns divided'
    about: Too large for early inlining, given the calls in it
    provisional: true
  - name: EarlyGrowth
    category: too-costly
    text: 'growth (?<Growth>\d+) exceeds --param early-inlining-insns'
    about: Too large for early inlining
    provisional: true
  - name: NotDeclaredInline
    category: too-costly
    text: not declared inline and code size would grow
    about: Code would grow, and the callee is not declared inline
    cure: Declare the callee inline, or pass -finline-functions.
  - name: EarlyColdCall
    category: cold
    text: 'call is cold and code would grow (?:at least )?by (?<Growth>\d+)'
    about: Not inlined early, as the call is cold and code would grow
    provisional: true
  - name: UnlikelyCall
    category: cold
    text: call is (unlikely|cold) and code size would grow|call is considered never executed
    about: The call is taken to run rarely, as in main outside a loop, and code would grow
    cure: >-
      If it does run often, mark the caller __attribute__((hot)) or train with -fprofile-use. -Os takes every
      call as rare.
  - name: Unreachable
    category: cold
    text: ', unreachable$'
    about: The call can never run
  - name: LargeFunctionGrowth
    category: budget
    text: large-function-growth limit
    about: The caller has grown as much as it may
    cure: Split the caller, or raise --param large-function-growth.
  - name: LargeStackFrameGrowth
    category: budget
    text: large-stack-frame-growth limit
    about: The caller's stack frame would grow too much
    cure: Shrink the callee's local arrays, or raise --param large-stack-frame-growth.
  - name: UnitGrowth
    category: budget
    text: inline-unit-growth limit
    about: The unit has grown as much as it may
    cure: Raise --param inline-unit-growth.
  - name: Recursive
    category: recursive
    text: recursive (inlining|call)|inlining recursively|to avoid cycle
    about: The call is recursive
    cure: Turn the recursion into a loop.
  - name: Overwritable
    category: attribute
    text: can be overwritten at link time
    about: Another definition may replace the callee at link time
    cure: Make the callee static or hidden and not weak, or pass -fno-semantic-interposition.
  - name: NotInlinable
    category: attribute
    text: ', function not inlinable'
    about: The callee is noinline, or uses setjmp, va_start, alloca or computed goto
    cure: With the callee declared inline, -Winline names which.
  - name: NotCandidate
    category: attribute
    text: not inline candidate|not considered for inlining$|not optimized|static for live patching
    about: The options in force rule the callee out
    details:
    - {name: indirect, text: originally indirect, category: indirect, about: The call became direct too late}
    - {name: not-optimized, text: caller is not optimized, about: The caller is not optimised}
  - name: IndirectCall
    category: indirect
    text: indirect function call
    about: The callee is not known
  - name: Mismatch
    category: incompatible
    text: mismatch
    about: Caller and callee differ in options, target or arguments
    cure: Compile both with the same -O and -m options, and declare the callee as it is defined.
  - name: Unmovable
    category: unsupported
    text: variadic thunk call|comdat-local symbols
    about: The callee is a variadic thunk, or uses symbols that only its own section may
  - {name: LtoObjects, outcome: note, text: '^LTO objects:', about: The object files of a caller and a callee that do not match}
  - {name: Simplified, outcome: note, role: analysis, text: '^simplified ', about: A call of a built-in function was replaced while inlining}

- topic: loop-vectorize
  passes: [vect]
  # "failed in STAGE" is ours: GCC's records keep the words of only the last vector mode that it tries.
  named-by: closes
  kinds:
  - name: Vectorized
    outcome: accepted
    text: '^loop vectorized(?: using (?:masked )?(?<VectorBytes>\d+) byte)?(?:.* unroll factor (?<VectorizationFactor>\d+))?'
    about: The loop was vectorised
    measures: [{argument: VectorizationFactor, name: width}, {argument: InterleaveCount, name: interleave}]
  - name: UnknownReason
    category: other
    shown-by-code: scalar-loop
    text: ^the widest vector mode failed
    about: The loop stays scalar, and the records do not say why
  - name: EpilogueVectorized
    outcome: note
    text: ^epilogue loop vectorized
    about: The iterations that a vectorised loop leaves over got a vector loop of their own
  - name: LastModeFailed
    outcome: note
    about: Why the narrowest vector mode failed. The loop's own reason is that of the first mode
  - name: Versioned
    outcome: note
    role: analysis
    text: ^loop (versioned|peeled) for vectorization
    about: A scalar copy of the loop was kept for some cases
  - name: CouldNotVectorize
    outcome: note
    role: frame
    group: closes
    text: ^couldn't vectorize loop
    about: Closes the reasons of a loop that stays scalar
  - name: ControlFlow
    category: control-flow
    text: control flow in loop|bad loop form|too many incoming edges|latch block not empty|abnormal loop exit
    about: The loop's body branches
    cure: Use conditional expressions, and leave the loop only at its test.
  - name: MultipleExits
    category: control-flow
    text: multiple exits|early exit
    about: The loop has several exits
  - name: NestedLoops
    category: control-flow
    text: nested loops|consecutive inner loops|outerloop form|[Bb]ad inner loop|inner-loop count|outer-loop|for outer loop
    about: An outer loop of a form that is not handled
  - name: UnknownIterations
    category: trip-count
    text: number of iterations cannot be computed|complicated exit condition
    about: The trip count is not known on entry
    cure: Count to a bound held in a local variable.
  - name: ClobbersMemory
    category: call
    text: statement clobbers memory|contains function calls|statement can throw|dr in a call
    about: The loop holds a call or an asm that may write anywhere
    cure: Let the callee be inlined. For maths functions, pass -ffast-math.
  - name: Alias
    category: alias
    text: versioning for alias|alias (checks?|run-time|involving)|time alias:|failed in vect_prune_runtime_alias
    about: Two accesses may overlap
    cure: Mark the pointers restrict, or use -O3, which tests for overlap at run time.
  - name: Dependence
    category: dependence
    text: >-
      dependence (between|in inter|cycle)|data dependence|zero step|unsupported use (in stmt|of)|phi not supported|unsupported
      phi|failed in vect_(analyze_data_ref_dependence|mark_stmts|analyze_loop_operations: .*reduc)
    about: A value is carried from one iteration to the next
    cure: Accumulate with one plain sum, minimum or maximum. For floating point, pass -ffast-math.
    details:
    - name: memory
      text: between data-refs|data dependence|in interleaving|zero step|data_ref_dependence
      about: An iteration may read what an earlier one wrote
      cure: 'Write to a separate array, or put #pragma GCC ivdep before the loop if no iteration does.'
  - name: DataReference
    category: non-affine
    text: data ref analysis|bad data.(access|ref)|not suitable for|complicated access pattern|evolution of|base (addr|object)|failed in vect_analyze_data_ref_acc
    about: An address does not step evenly
    cure: Index arrays by the loop counter, and store to a fixed address only after the loop.
  - name: NoVectorType
    category: unsupported
    text: no vectype|determine vectorization factor|unsupported data-type|failed in vect_(analyze_data_refs|determine_vectorization_factor)
    about: A value's type has no vector form
  - name: UnsupportedStatement
    category: unsupported
    text: >-
      stmt not supported|volatile (type|operands)|unsupported (SLP|grouped)|bitfield access|more than one data
      ref|irregular stmt|vector stmt in loop|bad operation|unexpected pattern|irrelevant stmt|vector subparts|op not
      supported|non-SLP handling|failed in vect_(analyze_loop_operations|slp_analyze_operations|analyze_slp|pattern_recog)
    about: A statement has no vector form on this target
    cure: If it calls a maths function such as sinf, pass -ffast-math. Otherwise allow more instructions with -march.
  - name: NotProfitable
    category: unprofitable
    text: >-
      profit|worthwhile|iteration count (too small|smaller)|need to be peeled|more expensive than|enough iterations|empty
      loop|iterations = 0|single scalar iteration
    about: The cost model prefers the scalar loop
    cure: Use -O3 or -fvect-cost-model=dynamic. At -O2, only loops that need no scalar remainder qualify.
  - {name: SimdDisabled, category: attribute, text: 'simd if\(0\)', about: An OpenMP clause turns it off for this loop}
  - name: NoEpilogue
    category: unsupported
    text: create required epilog loop|partial vectors|peeling for gaps
    about: The iterations that vectors leave over cannot be split off
  - name: Alignment
    category: unsupported
    text: bad data alignment|unaligned access|failed in vect_(analyze|enhance)_data_refs_alignment
    about: An access cannot be aligned as this target or an early exit needs

- topic: slp-vectorizer
  passes: [slp]
  role: analysis
  kinds:
  - name: Vectorized
    outcome: accepted
    role: verdict
    text: '^basic block (?:part )?vectorized(?: using (?<VectorBytes>\d+) byte)?'
    about: Like operations became one vector operation
  - name: NotProfitable
    category: unprofitable
    text: not profitable
    about: A group of operations is cheaper as scalars
  - {name: RegionSplit, outcome: note, text: ^splitting region, about: Where one stretch of code that is looked at ends}

- topic: loop-unroll
  passes: [cunroll, cunrolli, loop2_unroll]
  kinds:
  - name: FullyUnrolled
    outcome: accepted
    text: '^loop with (?<UnrollCount>\d+) iterations completely unrolled'
    removes-loop: true
    about: The loop was replaced by its iterations
  - name: PartialUnrolled
    outcome: accepted
    text: '^loop unrolled (?<UnrollCount>\d+) times'
    about: The loop's body was repeated
  - name: NeverLoops
    outcome: accepted
    text: turned into non-loop
    about: The loop runs at most once
  - name: PeelLimit
    category: budget
    text: max-completely-peel
    about: The loop has too many iterations to unroll fully

- topic: loop-unswitch
  passes: [unswitch]
  # Most of its refusals are about a guard that it looked at in passing.
  role: analysis
  kinds:
  - {name: Unswitched, outcome: accepted, role: verdict, text: '^[Uu]nswitching ', about: A test was moved out of the loop}
  - {name: GuardHoisted, outcome: accepted, role: verdict, text: ^Guard hoisted, about: An inner loop's guard was moved out of the nest}
  - name: GuardNotAroundLoop
    category: control-flow
    text: '^Guard edge .* is not around the loop'
    about: An inner loop's guard skips more than that loop

- topic: loop-distribute
  passes: [ldist]
  role: analysis
  kinds:
  - name: Distributed
    outcome: accepted
    role: verdict
    text: 'distributed: split to (?<Loops>\d+) loops and (?<Calls>\d+) library calls'
    about: The loop was split, or became a memset or memcpy
  - {name: AliasTest, outcome: note, text: '^(consider run-time aliasing|merging ranges)', about: A test for overlap that the split loop would need}

- topic: loop-split
  passes: [lsplit]
  kinds:
  - {name: LoopSplit, outcome: accepted, text: ^loop split($| on), about: A loop was cut where a test in it changes}

- topic: if-to-switch
  passes: [iftoswitch]
  kinds:
  - {name: Converted, outcome: accepted, text: transformed into a switch, about: A chain of tests became a switch}

- topic: sink
  passes: [sink]
  role: analysis
  kinds:
  - {name: StoresSunk, outcome: accepted, text: ^sinking common stores, about: Stores on several paths became one}

- topic: ivopts
  passes: [ivopts]
  role: analysis
  kinds:
  - name: NeedsAssumptions
    category: trip-count
    text: ends up with assumptions
    about: The trip count is known only if the counter does not wrap

- topic: devirtualize
  passes: [devirt]
  kinds:
  - {name: Speculated, outcome: accepted, text: ^speculatively devirtualizing, about: A virtual call tests for its likely target}
  - {name: Devirtualized, outcome: accepted, text: ^devirtualizing, about: A virtual call became direct}

- topic: constant-propagation
  passes: [cp]
  kinds:
  - {name: MadeDirect, outcome: accepted, text: ^converting indirect call, about: A constant showed the target of an indirect call}

- topic: icf
  passes: [icf]
  role: analysis
  kinds:
  - {name: Equal, outcome: note, text: ^Semantic equality hit, about: Two functions or variables are the same}
  - {name: SymbolNames, outcome: note, text: ^Assembler symbol names, about: The symbols of two that are the same}
  - {name: Unified, outcome: accepted, text: ^Unified, about: One of two equal definitions now stands for both}
