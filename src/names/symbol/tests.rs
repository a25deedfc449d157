use super::*;

#[track_caller]
fn all_are(name: &str, symbols: &[&str]) {
    for symbol in symbols {
        assert_eq!(bare(symbol), name, "{symbol}");
    }
}

#[test]
fn clone_suffixes_go_and_other_dots_stay() {
    let copies = ["f.isra.0", "f.part.0.isra", "f.llvm.8812", "f.12", "f._omp_fn.0", "f"];
    let targets = ["f.avx2.0", "f.sse4.2.1", "f.arch_haswell", "f.default", "f.resolver", "f._Msve2"];
    for clone in copies.into_iter().chain(targets) {
        assert_eq!(original(clone), "f");
    }
    assert_eq!(original("_Z4tickv.resume"), "_Z4tickv");
    for whole in [".omp_outlined.", "llvm.memcpy.p0", "main.assess", "main.aesthetic"] {
        assert_eq!(original(whole), whole);
    }
}

#[test]
fn constraints_and_modules_leave_the_name_alone() {
    all_are(
        "add",
        &[
            "_Z3addIiLi0EET_S0_",
            "_Z3addIiTnNSt9enable_ifIXsr3stdE13is_integral_vIT_EEiE4typeELi0EES1_S1_",
            "_Z3addITk5SmalliET_S0_",
            "_ZW4math3addi",
            "T add(T) requires  Small<T> [with T = int]",
            "int add@math(int)",
            "add.constprop.isra",
        ],
    );
    all_are("Box::get", &["_ZNK3BoxITk5SmalliQltstT_Li9EE3getEv", "_ZNW4mathWP4part3Box3getEv"]);
}

#[test]
fn manglings_and_prose_agree() {
    all_are("{anonymous}::P::P", &["_ZN12_GLOBAL__N_11PC2ERKii", "{anonymous}::P::P(const int&, int)"]);
    all_are("V::~V", &["_ZN1VIiED2Ev", "_ZThn8_N1VIiED0Ev", "virtual V<T>::~V() [with T = int]"]);
    all_are("P::operator<", &["_ZNK1PltERKS_", "bool P::operator<(const P&) const"]);
    all_are("P::operator()", &["_ZNK1PclEi", "int P::operator()(int) const"]);
    all_are("P::operator {type}", &["_ZNK1PcvlEv", "P::operator long int() const"]);
    all_are("operator new[]", &["_Znam", "void* operator new [](std::size_t)"]);
    all_are("Fn::call", &["_Res Fn<_Res(_Args ...)>::call(_Args ...) const"]);
    all_are("pick", &["_Z4picki", "int (* pick(int))(int)"]);
    all_are("std::make", &["_ZSt4makeB5cxx11v", "constexpr decltype (::new(void*(0)) T) std::make(T*)"]);
    all_are("{unnamed}::f", &["_ZN3$_01fEv", "_ZNUt_1fEv", "int<unnamed struct>::f()"]);
    all_are("f::L::h", &["_ZZ1fiEN1L1hEi", "static int f(int)::L::h(int)"]);
    all_are("(static initializers)", &["_GLOBAL__sub_I_a.cpp", "(static initializers for src/a.cpp)"]);
}

#[test]
fn lambdas_have_no_numbers() {
    let lambdas = ["_ZZ3runPiiENK3$_0clERi", "_ZZ3runPiiENK3$_1clERi", "_ZZ3runPiiENKUlRiE0_clES0_"];
    all_are("run::{lambda}", &lambdas);
    all_are("run::{lambda}", &["run(int*, int)::<lambda(auto:52&)> mutable [with auto:52 = int]"]);
    all_are("{lambda}", &["_ZNK3$_1clIiEEDaT_", "_ZNK1gMUlT_E_clIiEEDaS0_", "<lambda(auto:51)>"]);
    assert_eq!(stable(lambdas[0]), stable(lambdas[1]));
    assert_eq!(stable(lambdas[2]), stable("_ZZ3runPiiENKUlRiE_clES0_"));
    assert_eq!(last_word("run::{lambda}"), bare("operator().isra"));
    assert_eq!(short(lambdas[0]), "run::{lambda}");
}

#[test]
fn rusts_manglings_agree() {
    let hash = "17h0123456789abcdefE";
    for (name, legacy, v0) in [
        ("app::work", "_ZN3app4work", "_RNvCs1234_3app4work"),
        ("app::Grid::get", "_ZN3app13Grid$LT$T$GT$3get", "_RNvMCs1_3appINtB2_4GridhE3get"),
        (
            "app::Grid::fmt",
            "_ZN48_$LT$app..Grid$u20$as$u20$core..fmt..Display$GT$3fmt",
            "_RNvXCs1_3appNtB2_4GridNtNtCs2_4core3fmt7Display3fmt",
        ),
        ("app::Shape::area", "_ZN3app5Shape4area", "_RNvYmNtCs1_3app5Shape4area"),
        ("app::main::{closure}", "_ZN3app4main28_$u7b$$u7b$closure$u7d$$u7d$", "_RNCNvCs1_3app4mains_0"),
    ] {
        let legacy = format!("{legacy}{hash}.llvm.77");
        all_are(name, &[&legacy, v0]);
        assert_eq!([crate_of(&legacy), crate_of(v0)], [Some("app".into()), Some("app".into())]);
    }
    assert_eq!(crate_of("_ZN3app4workEv"), None);
}

#[test]
fn swifts_symbols_agree_with_its_prose_or_stay_whole() {
    all_are("app.Grid.area", &["$s3app4GridV4areaSiyF", "\"app.Grid.area()\""]);
    all_are("$s3app4GridV5countSivg", &["$s3app4GridV5countSivg"]);
}

#[test]
fn names_are_demangled_without_hashes() {
    assert_eq!(readable("_ZN3geo4areaEii.isra.0"), "geo::area.isra.0");
    assert_eq!(readable("_ZN3app4work17h0123456789abcdefE"), "app::work");
    assert_eq!(readable("_Z3addITk5SmalliET_S0_"), "add");
    assert_eq!(readable("int Cache<K>::has(const K&) const [with K = int]"), "Cache<K>::has");
    for left_alone in ["_Zxx", "-[Shape(Drawing) area:]", "main.Grid.count.getter"] {
        assert_eq!(readable(left_alone), left_alone);
    }
}

#[test]
fn stable_names_keep_overloads_apart() {
    assert_ne!(stable("_Z4areai"), stable("_Z4aread"));
    assert_ne!(stable("_Z3addITk5SmalliET_S0_"), stable("_Z3addITk5SmalllET_S0_"));
    assert_ne!(stable("T f(T) [with T = int]"), stable("T f(T) [with T = char]"));
    assert_eq!(stable("_Z4sizeB8ne190107v"), stable("_Z4sizeB8ne220100v"));
}

#[test]
fn a_short_name_keeps_what_names_it() {
    let long = "a_rather_long_name_for_a_namespace";
    assert_eq!(short(&format!("void Map<Key<{long}>, Key<{long}>>::find(int)")), "Map<Key<>, Key<>>::find");
    assert_eq!(short(&format!("void {long}::{long}::find(int)")), format!("...{long}::find"));
    assert_eq!(short(&format!("{long}::{long}{long}()::<lambda()>")), format!("...{long}{long}::{{lambda}}"));
}

#[test]
fn a_cut_or_deeply_nested_name_still_has_one() {
    let whole = "_ZZN1VIXsr3stdE1vIT_EEA3_iE1fEvENKUlRiE0_clES0_ é::operator<<(é)<é";
    let deep = ["P", "Z", "N1aI", "X"].map(|opening| format!("_Z1fI{}", opening.repeat(50_000)));
    for symbol in
        whole.char_indices().skip(1).map(|(at, _)| &whole[..at]).chain(deep.iter().map(String::as_str))
    {
        assert!(!bare(symbol).is_empty(), "{symbol}");
    }
}

#[test]
fn tables_leave_out_the_suffix_of_thin_lto() {
    assert_eq!(["f.llvm.17983138076849916956", "f.isra.0"].map(short), ["f", "f.isra.0"]);
}
