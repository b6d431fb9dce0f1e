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

#[test]
fn byte_types_and_the_floats_of_llvm_23_are_read() {
    let bytes = "define ptr @f(b8 %a, b16 %b) {\n  %c = bitcast b16 %b to ptr\n  store b8 %a, ptr %c, align 1\n  ret ptr %c\n}\n";
    assert_eq!(stages::read(bytes, Target::C64), 1);
    for float in ["f0x3DCCCCCD", "+inf", "-qnan", "+snan(0x1)"] {
        let call = format!("define void @f() {{\n  call void @g(float noundef {float}, i8 1)\n  ret void\n}}\n");
        assert_eq!(stages::read(&call, Target::St), 1, "{float}");
    }
}
