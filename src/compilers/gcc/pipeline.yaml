# GCC's passes, for `optstat explain`. The fields are those of `Table` in ../pipeline/table.rs.

levels:
  middle:
    code: '^ +|^<'
    not-code: '^# DEBUG|^// '
    remarks: ' \[(local )?count[^\]]*\]:$'
    names: '<bb \d+>|(?:\w|[.$])*[_.]\d+\b|\(\d+\)|\bL\d+>'
    free: '^(# |goto <|else$|<|L\d+>|[{}])|= \{CLOBBER|\{v\} \{CLOBBER'
    call: '(?:^|= )(?:__builtin_)?([A-Za-z](?:\w*[A-Za-z])?\d*|_[A-Za-z_]\w*|\w*[A-Za-z]_?\d+\.[a-z][^ ]*|[A-Za-z]\w*\.[a-z][^ ]*) \(.*\);'
    sorts:
      loads: '= (MEM|\*|[^ &]*(->|\[))'
      stores: '^(MEM|\*|[^ ]*(->|\[))[^=]* ='
      branches: '^(if|switch) \('
      indirect-jumps: '^goto [^<]'
      conditional-moves: ' \? |\b(MIN|MAX)_EXPR'
      multiplications: '[^ ] w?\* [^ )]+;'
      divisions: ' [/%] '
      vector-instructions: '\bvect_|\bvector\(|VEC_\w+_EXPR'
    off: -fdisable-tree-{}
  machine:
    code: '^ +\d+: '
    not-code: '^(debug |NOTE_|barrier)'
    remarks: '$'
    names: '\br\d{2,}\b|\bL\d+\b|\*\.LC\d+'
    free: '^(L\d+:|use |clobber |jump_table)|^r\d{2,}:\w+=r\d{2,}:\w+$'
    call: "call \\[`\\*?([^']+)'"
    sorts:
      loads: '=.*[^ ]?\[[^`]|=\['
      stores: '^\{?\[[^=]*\]='
      stack-accesses: '\[(sp|bp|frame|argp):'
      branches: 'pc=\{\('
      indirect-jumps: 'pc=[^{L]'
      indirect-calls: 'call \[[^`]|call \[\[[^`]'
      conditional-moves: '[^c]=\{\(.*\)\?'
      multiplications: '\*(0x|[a-z])[^\]]*$'
      divisions: '[/%][a-z\[]|\bu(div|mod)\('
      vector-instructions: ':V\d+[A-Z]'
    off: -fdisable-rtl-{}

# A pass goes by the name of its dump. A number at its end tells its runs apart, and is left out here.
passes:
- {name: einline, inlines: true, switches: [-fno-early-inlining], needed: true}
- {name: inline, inlines: true, needed: true}
- {name: cp, switches: [-fno-ipa-cp], needed: true}
- {name: isra, switches: [-fno-ipa-sra], needed: true}
- {name: fnsplit, switches: [-fno-partial-inlining]}
- {name: ch, switches: [-fno-tree-ch]}
- {name: ccp, switches: [-fno-tree-ccp]}
- {name: forwprop, switches: [-fno-tree-forwprop]}
- {name: fre, switches: [-fno-tree-fre]}
- {name: pre, level: middle, switches: [-fno-tree-pre, -fno-code-hoisting, -fno-tree-tail-merge]}
- {name: pre, level: machine, switches: [-fno-gcse]}
- {name: vrp, switches: [-fno-tree-vrp]}
- {name: evrp, switches: [-fno-tree-vrp]}
- {name: dom, switches: [-fno-tree-dominator-opts]}
- {name: thread, also: [threadfull], switches: [-fno-thread-jumps]}
- {name: ethread, switches: [-fno-thread-jumps]}
- {name: sra, switches: [-fno-tree-sra]}
- {name: esra, switches: [-fno-tree-sra]}
- {name: reassoc, switches: [-fno-tree-reassoc]}
- {name: phiopt, switches: [-fno-ssa-phiopt]}
- {name: sink, switches: [-fno-tree-sink]}
- {name: lim, switches: [-fno-tree-loop-im]}
- {name: unswitch, switches: [-fno-unswitch-loops]}
- {name: ldist, switches: [-fno-tree-loop-distribute-patterns]}
- {name: ifcvt, switches: [-fno-tree-loop-vectorize]}
- {name: vect, switches: [-fno-tree-loop-vectorize]}
- {name: slp, switches: [-fno-tree-slp-vectorize]}
- {name: cunroll, switches: ['--param=max-completely-peel-times=0']}
- {name: cunrolli, switches: ['--param=max-completely-peel-times=0']}
- {name: ivopts, switches: [-fno-ivopts]}
- {name: slsr, switches: [-fno-tree-slsr]}
- {name: switchconv, switches: [-fno-tree-switch-conversion]}
- {name: store-merging, switches: [-fno-store-merging]}
- {name: tailc, switches: [-fno-optimize-sibling-calls]}
- {name: tailr, switches: [-fno-optimize-sibling-calls]}
- {name: expand, needed: true}
- {name: ce, switches: ['-fno-if-conversion -fno-if-conversion2']}
- {name: cprop, switches: [-fno-gcse]}
- {name: loop2_invariant, switches: [-fno-move-loop-invariants]}
- {name: loop2_unroll, switches: [-fno-unroll-loops]}
- {name: ira, needed: true}
- {name: reload, switches: [-fno-ipa-ra], needed: true}
- {name: pro_and_epilogue, switches: [-fno-shrink-wrap], needed: true}
- {name: jump, switches: [-fno-crossjumping]}
- {name: peephole2, switches: [-fno-peephole2]}
- {name: bbro, switches: [-fno-reorder-blocks]}
- {name: sched, switches: ['-fno-schedule-insns -fno-schedule-insns2']}
