# LLVM's passes, for `optstat explain`. The fields are those of `Table` in ../pipeline/table.rs.

levels:
  middle:
    code: '^  |^\b'
    not-code: '^ *#dbg_|@llvm\.dbg\.|^define '
    remarks: ', ![a-z]| +; preds'
    names: '%"[^"]*"|%(?:\w|[.$-])+|^(?:\w|[.$-])+:|[#!]\d+|@(?:\w|\.)*\.\d+'
    free: '^[^ ]+:|= (phi|alloca|landingpad) |^unreachable|^br label|^[ \]]|@llvm\.(lifetime|assume|experimental\.noalias)'
    call: '\b(?:call|invoke) [^@]*@(?:llvm\.(mem(?:cpy|set|move))\.|"([^"]+)"\(|((?:\w|\$)+|_[^ (]+)\()'
    sorts:
      loads: '= load '
      stores: '^store '
      branches: '^(br i1|switch) '
      indirect-jumps: '^indirectbr '
      indirect-calls: '\b(call|invoke) [^@]*%[^ ]+\('
      conditional-moves: '= select |@llvm\.[su](min|max)\.i'
      multiplications: '= f?mul '
      divisions: '= [usf](div|rem) '
      vector-instructions: '<(vscale x )?\d+ x '
    off: -opt-disable={}
  machine:
    code: '^  |^bb\.'
    not-code: '^(successors|liveins):|^(fi|cp)#|\b(DBG_\w+|CFI_INSTRUCTION)\b'
    remarks: ',? debug-(location|instr-number)| :: | \(%ir-block'
    names: '%(?:\w|[.-])+|^\d+\b|<mcsymbol [^>]*>|@(?:\w|\.)*\.\d+'
    free: '^\d|\b(PHI|IMPLICIT_DEF|KILL|ADJCALLSTACK\w*|LIFETIME_\w+|\w*_LABEL|\w+_SUBREG|SUBREG_TO_REG|REG_SEQUENCE)\b|%.*= COPY|COPY .*%'
    call: '\b(?:CALL\w*|TCRETURN\w*|TAILJMP\w*|t?BL|Pseudo(?:CALL|TAIL)) [^@&%$]*[@&](?:"([^"]+)"|((?:\w|[.$])+))'
    sorts:
      loads: ':: .*\bload '
      stores: ':: .*\bstore '
      stack-accesses: '(from|into|on) %(fixed-)?stack\.'
      branches: '\b(JCC_\d|t?2?Bcc|[CT]BN?Z[WX]|B(EQ|NE|LTU?|GEU?))\b'
      indirect-jumps: '\b(JMP(32|64)[rm]\w*|BR|BR_JT\w*|PseudoBRIND\w*)\b'
      indirect-calls: '\b(CALL(32|64)[rm]\w*|BLR|BLX|PseudoCALLIndirect)\b'
      conditional-moves: '\b(CMOV|CS(EL|INC|INV|NEG)[WX])'
      multiplications: '\b[A-Z]{0,2}(MUL|MADD)'
      divisions: '\b[A-Z]{0,2}(DIV|REM)'
      vector-instructions: '\b(V?P(ADD|SUB|MUL|AND|OR|XOR|SHUF|UNPCK|CMP|MOV|S[LR]|MIN|MAX|ACK|BROAD|BLEND|MADD)|[A-Z]+(P[SD]|DQ[AU]\d*)[YZ]?\d*[rm]|[A-Z]+\w*v\d+[if]\d+|PseudoV)'
    off: -opt-disable={}

# A pass that is not listed goes by its class's name in small letters, or by the name in its dump's heading.
passes:
- {name: inline, also: [Inliner], inlines: true, needed: true}
- {name: always-inline, also: [AlwaysInliner], inlines: true, needed: true}
- {name: instcombine, also: [InstCombine], switches: [-instcombine-code-sinking=false]}
- {name: aggressive-instcombine, also: [AggressiveInstCombine]}
- {name: instsimplify, also: [InstSimplify]}
- name: simplifycfg
  also: [SimplifyCFG]
  switches: ['-simplifycfg-sink-common=false -simplifycfg-hoist-common=false', '-two-entry-phi-node-folding-threshold=0 -phi-node-folding-threshold=0']
- {name: mem2reg, also: [Promote]}
- {name: globalopt, also: [GlobalOpt]}
- {name: argpromotion, also: [ArgumentPromotion]}
- {name: deadargelim, also: [DeadArgumentElimination]}
- {name: function-attrs, also: [PostOrderFunctionAttrs]}
- {name: correlated-propagation, also: [CorrelatedValuePropagation]}
- {name: tailcallelim, also: [TailCallElim]}
- {name: memcpyopt, also: [MemCpyOpt]}
- {name: mldst-motion, also: [MergedLoadStoreMotion]}
- {name: callsite-splitting, also: [CallSiteSplitting], switches: [-callsite-splitting-duplication-threshold=0]}
- {name: jump-threading, switches: [-jump-threading-threshold=0]}
- {name: dfa-jump-threading, switches: [-enable-dfa-jump-thread=false]}
- {name: constraint-elimination, switches: [-enable-constraint-elimination=false]}
- {name: gvn, switches: [-enable-load-pre=false, -enable-pre=false]}
- {name: dse, switches: [-dse-memoryssa-scanlimit=0]}
- {name: licm, switches: [-disable-licm-promotion]}
- {name: loop-rotate, switches: [-rotation-max-header-size=0]}
- {name: loop-instsimplify, also: [LoopInstSimplify]}
- {name: loop-simplifycfg, also: [LoopSimplifyCFG]}
- {name: simple-loop-unswitch, switches: [-unswitch-threshold=0]}
- {name: indvars, also: [IndVarSimplify], switches: [-indvars-widen-indvars=false, -disable-lftr, -replexitval=never]}
- {name: loop-idiom, also: [LoopIdiomRecognize], switches: [-disable-loop-idiom-all]}
- {name: loop-unroll-full, also: [LoopFullUnroll], switches: ['-unroll-full-max-count=0 -unroll-allow-peeling=false', '-unroll-full-max-count=0 -unroll-allow-partial=false']}
- {name: loop-unroll, switches: ['-unroll-runtime=false -unroll-allow-partial=false', '-unroll-full-max-count=0 -unroll-allow-peeling=false']}
- {name: loop-vectorize, switches: ['-force-vector-width=1 -force-vector-interleave=1']}
- {name: slp-vectorizer, switches: [-vectorize-slp=false]}
- {name: vector-combine, switches: [-disable-vector-combine]}
- {name: loop-reduce, switches: [-disable-lsr]}
- {name: mergeicmps, switches: [-disable-mergeicmps]}
- {name: consthoist, switches: [-disable-constant-hoisting]}
- {name: partially-inline-libcalls, switches: [-disable-partial-libcall-inlining]}
- {name: select-optimize, switches: [-disable-select-optimize]}
- {name: codegenprepare, switches: [-disable-cgp]}
- {name: isel, also: [x86-isel, aarch64-isel, arm-isel, riscv-isel, finalize-isel], needed: true}
- name: early-tailduplication
  switches: ['-tail-dup-pred-size=1000 -tail-dup-succ-size=1000', -disable-early-taildup]
- {name: tailduplication, switches: [-disable-tail-duplicate]}
- {name: early-ifcvt, switches: [-disable-early-ifcvt]}
- {name: x86-cmov-conversion, switches: [-x86-cmov-converter=false]}
- {name: early-machinelicm, switches: [-disable-machine-licm]}
- {name: machinelicm, switches: [-disable-postra-machine-licm]}
- {name: machine-cse, switches: [-disable-machine-cse]}
- {name: machine-sink, switches: [-disable-machine-sink]}
- {name: postra-machine-sink, switches: [-disable-postra-machine-sink]}
- {name: peephole-opt, switches: [-disable-peephole]}
- {name: dead-mi-elimination, switches: [-disable-machine-dce]}
- {name: machine-scheduler, switches: [-enable-misched=false]}
- {name: register-coalescer, also: [simple-register-coalescing], switches: [-join-liveintervals=false], needed: true}
- {name: greedy, also: [virtregrewriter], needed: true}
- {name: twoaddressinstruction, needed: true}
- {name: phi-node-elimination, needed: true}
- {name: prologepilog, also: [prolog-epilog], switches: [-enable-shrink-wrap=false], needed: true}
- {name: stack-slot-coloring, switches: [-disable-ssc]}
- {name: machine-cp, switches: [-disable-copyprop]}
- {name: branch-folder, switches: [-disable-branch-fold, -enable-tail-merge=false]}
- {name: block-placement, switches: [-tail-dup-placement=false, -disable-block-placement]}
