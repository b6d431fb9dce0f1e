use petri_compiler::{Target, stages};

const FUNCTION: &str = "define i8 @f(i8 %a) #0 {\nstart:\n  %b = add nuw i8 %a, 1, !note !3\n  ret i8 %b\n}\n";

#[test]
fn flags_attributes_and_metadata_of_later_llvm_releases_are_skipped() {
    let later = FUNCTION.replace("nuw", "nuw novel").replace("(i8 %a)", "(i8 fancy(1, 2) shiny %a) brandnew");
    assert_eq!(stages::read(&later, Target::St), 1);
}

#[test]
fn malformed_and_outsized_functions_are_refused() {
    let deep = format!("{}i8{}", "[1 x ".repeat(10_000), "]".repeat(10_000));
    for (from, to) in [
        ("add nuw", "frobnicate"),
        ("i8 %b", "i16 %b"),
        ("%a, 1", "%b, 1"),
        ("(i8 %a)", &format!("({deep} %a)")),
        ("(i8 %a)", "([9999999 x i8] %a)"),
    ] {
        assert_eq!(stages::read(&FUNCTION.replace(from, to), Target::C64), 0, "{to}");
    }
}
