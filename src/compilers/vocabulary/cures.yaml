# The flags and edits that `optstat try` applies. The fields are those of `Cure` and `Edit` in cures.rs.
# The narrowest come first. Each has a line in tests/record/cures, for each of its compilers, at which it works.

- name: inline on the callee
  for: [clang, gcc]
  fits: {inline: [too-costly]}
  # A function that is not static would lose its symbol.
  edits: [{in: callee, if: '\bstatic\b', unless: 'inline', find: '\bstatic\b', put: static inline}]
- name: always_inline on the call
  for: [clang]
  fits: {inline: [too-costly, budget, noinline]}
  # A declaration takes no such attribute.
  edits: [{in: statement, unless: '^\w[\w:<>,\s]*[\s*&]\w+\s*[={]', put: '[[clang::always_inline]] '}]
- name: always_inline on the callee
  for: [clang, gcc]
  fits: {inline: [too-costly, cold, budget], loop-vectorize: [call]}
  edits:
  - {in: callee, if: '\bstatic\b', unless: 'inline', find: '\bstatic\b', put: 'static inline __attribute__((always_inline))'}
  - {in: callee, unless: 'always_inline|noinline', put: '__attribute__((always_inline)) '}
- name: no noinline on the callee
  for: [clang, gcc]
  fits: {inline: [noinline, NotInlinable], loop-vectorize: [call]}
  edits:
  - {in: callee, find: '(__attribute__\s*\(\(\s*_*noinline_*\s*\)\)|\[\[\w+::noinline\]\]|\b\w*NO_?INLINE\w*\b)\s*', put: ''}
  - {in: callee, find: '\b_*noinline_*\s*,\s*|,\s*_*noinline_*\b', put: ''}
- name: hot on the caller
  for: [gcc]
  fits: {inline: [UnlikelyCall]}
  levels: ['2', '3', fast]
  edits: [{in: function, unless: '\b(hot|cold)\b', put: '__attribute__((hot)) '}]
- name: '#[inline] on the callee'
  for: [rustc]
  fits: {inline: [too-costly, no-definition]}
  edits: [{in: callee, unless: '#\[inline', line: '#[inline]'}]
- name: '#[inline(always)] on the callee'
  for: [rustc]
  fits: {inline: [too-costly, budget, no-definition], loop-vectorize: [call]}
  edits:
  - {in: callee, find: '#\[inline\]', put: '#[inline(always)]'}
  - {in: callee, unless: '#\[inline', line: '#[inline(always)]'}
- name: 'no #[inline(never)] on the callee'
  for: [rustc]
  fits: {inline: [noinline], loop-vectorize: [call]}
  edits: [{in: callee, find: '#\[inline\(never\)\]\s*', put: ''}]

- name: '#pragma clang fp reassociate(on)'
  for: [clang]
  fits: {loop-vectorize: [CantReorderFPOps]}
  edits: [{in: block, line: '#pragma clang fp reassociate(on)'}]
  changes-meaning: floating-point operations in the block may be reordered, so results may differ
- name: '#pragma clang loop vectorize(enable)'
  for: [clang]
  fits: {loop-vectorize: [unprofitable, budget, CantReorderFPOps, CantReorderMemOps, TooManyMemoryRuntimeChecks]}
  edits: [{in: loop, line: '#pragma clang loop vectorize(enable)'}]
  changes-meaning: a floating-point sum or product in the loop may be reordered, so results may differ
- name: restrict on the pointer parameters
  for: [clang, gcc]
  fits: {loop-vectorize: [alias, memory, UnsafeDep, NotProfitable, CantVersionLoopWithOptForSize, CantVectorizeStoreToLoopInvariantAddress]}
  edits: [{in: function, find: '([^(\s]\s*\*)\s*(\w+\s*[,)])', put: '${1}__restrict $2'}]
  changes-meaning: the program is wrong if a caller ever passes arrays that overlap
- name: restrict on the reference parameters
  for: [clang, gcc]
  fits: {loop-vectorize: [alias, memory, trip-count]}
  edits: [{in: function, find: '([^(\s&]\s*&)\s*(\w+\s*[,)])', put: '${1}__restrict $2'}]
  changes-meaning: the program is wrong if the function ever reaches that object by another way
- name: '#pragma clang loop vectorize(assume_safety)'
  for: [clang]
  fits: {loop-vectorize: [alias, UnsafeDep]}
  edits: [{in: loop, line: '#pragma clang loop vectorize(assume_safety)'}]
  changes-meaning: the program is wrong if an iteration reads or writes what another one writes
- name: '#pragma GCC ivdep'
  for: [gcc]
  fits: {loop-vectorize: [alias, memory]}
  edits: [{in: loop, line: '#pragma GCC ivdep'}]
  changes-meaning: the program is wrong if an iteration reads or writes what another one writes

- for: [clang]
  fits: {inline: [TooCostly]}
  if-said: 'threshold=(45|67)\b'
  flags: [-mllvm, '-inline-cold-callsite-threshold={}']
  values: &thresholds [100, 250, 325, 500, 750, 1000, 1500, 2500, 5000]
- for: [clang]
  fits: {inline: [TooCostly]}
  flags: [-mllvm, '-inline-threshold={}']
  values: *thresholds
  at-least: 325
- for: [rustc]
  fits: {inline: [TooCostly]}
  flags: ['-Cllvm-args=-inline-threshold={}']
  values: *thresholds
  at-least: 325
- {for: [gcc], fits: {inline: [MaxInlineInsnsAuto]}, flags: ['--param=max-inline-insns-auto={}'], values: [40, 100, 400]}
- {for: [gcc], fits: {inline: [MaxInlineInsnsSingle]}, flags: ['--param=max-inline-insns-single={}'], values: [250, 500, 2000]}
- {for: [gcc], fits: {inline: [LargeStackFrameGrowth]}, flags: ['--param=large-stack-frame={}'], values: [1024, 8192, 65536]}
- {for: [gcc], fits: {inline: [LargeFunctionGrowth]}, flags: ['--param=large-function-growth={}'], values: [200, 400, 1000]}
- {for: [gcc], fits: {inline: [UnitGrowth]}, flags: ['--param=inline-unit-growth={}'], values: [80, 200, 1000]}
- {for: [gcc], fits: {inline: [NotDeclaredInline]}, flags: [-finline-functions]}
- for: [clang, gcc]
  fits: {inline: [interposable, Overwritable]}
  flags: [-fno-semantic-interposition]
  changes-meaning: another library can no longer replace the unit's functions for its own calls
- {for: [gcc], fits: {loop-vectorize: [unprofitable, alias, NoEpilogue]}, flags: [-fvect-cost-model=dynamic], levels: ['2']}
- for: [clang, gcc]
  fits: {loop-vectorize: [call, ControlFlow]}
  flags: [-fno-math-errno]
  changes-meaning: maths functions no longer set errno
- for: [clang]
  fits: {loop-vectorize: [CantVectorizeLibcall]}
  flags: [-fno-math-errno, -fveclib=libmvec]
  on: x86_64
  changes-meaning: maths functions no longer set errno and may round otherwise; link with -lmvec
- for: [clang, gcc]
  fits: {loop-vectorize: [unprofitable, unsupported, ControlFlow, DataReference, NoCFGForSelect]}
  flags: [-march=x86-64-v3]
  on: x86_64
  changes-meaning: the program needs AVX2, and fused multiplies and adds may round otherwise
- for: [rustc]
  fits: {loop-vectorize: [unprofitable, NoCFGForSelect]}
  flags: [-Ctarget-cpu=x86-64-v3]
  on: x86_64
  changes-meaning: the program needs AVX2
- for: [clang, gcc]
  fits: {inline: [too-costly, cold], loop-vectorize: [budget, unprofitable]}
  flags: [-O2]
  levels: ['1', s, z, g]
- {for: [clang], fits: {inline: [TooCostly]}, flags: [-O3], levels: ['2']}
- {for: [gcc], fits: {inline: [too-costly], loop-vectorize: [unprofitable, alias, NoEpilogue]}, flags: [-O3], levels: ['2']}
- for: [rustc]
  fits: {inline: [TooCostly], loop-vectorize: [budget, unprofitable]}
  flags: [-Copt-level=3]
  levels: ['1', '2', s, z]
- for: [clang, gcc]
  fits: {loop-vectorize: [CantReorderFPOps, UnsafeFP, Dependence, ControlFlow, UnsupportedStatement]}
  flags: [-ffast-math]
  changes-meaning: floating point may be reordered in the whole unit, and NaN, infinity and errno are ignored

# The ways to switch off what was done.
- name: noinline on the callee
  for: [clang, gcc]
  undoes: [inline]
  edits: [{in: callee, unless: 'always_inline|noinline', put: '__attribute__((noinline)) '}]
- name: '#[inline(never)] on the callee'
  for: [rustc]
  undoes: [inline]
  edits:
  - {in: callee, find: '#\[inline(\(always\))?\]', put: '#[inline(never)]'}
  - {in: callee, unless: '#\[inline', line: '#[inline(never)]'}
- name: '#pragma clang loop vectorize(disable)'
  for: [clang]
  undoes: [loop-vectorize]
  edits: [{in: loop, line: '#pragma clang loop vectorize(disable) interleave(disable)'}]
- name: '#pragma GCC unroll 1'
  for: [clang, gcc]
  undoes: [loop-unroll]
  edits: [{in: loop, line: '#pragma GCC unroll 1'}]
- name: no_builtin on the function
  for: [clang]
  undoes: [loop-idiom]
  edits: [{in: function, unless: no_builtin, put: '__attribute__((no_builtin)) '}]
- {for: [clang], undoes: [loop-idiom], flags: [-mllvm, -disable-loop-idiom-all]}
- {for: [clang], undoes: [loop-vectorize], flags: [-fno-vectorize]}
- {for: [clang], undoes: [slp-vectorizer], flags: [-fno-slp-vectorize]}
- {for: [clang], undoes: [loop-unroll], flags: [-fno-unroll-loops]}
- {for: [gcc], undoes: [loop-vectorize], flags: [-fno-tree-loop-vectorize]}
- {for: [gcc], undoes: [slp-vectorizer], flags: [-fno-tree-slp-vectorize]}
- {for: [gcc], undoes: [loop-distribute], flags: [-fno-tree-loop-distribute-patterns]}
- {for: [rustc], undoes: [loop-vectorize], flags: [-Cno-vectorize-loops]}
- {for: [rustc], undoes: [loop-unroll], flags: [-Cllvm-args=-unroll-full-max-count=0, -Cllvm-args=-unroll-allow-partial=false]}
