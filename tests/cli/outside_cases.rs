//! An outside problem's cases: meeting a pasted conversation's interactor, generating and shrinking.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn a_pasted_conversation_meets_its_interactor() {
    let here = Sandbox::new();
    here.write(
        "jury.sh",
        "x=$(cat $1); echo go; read mark y; [ $x = $y ] || { echo it was $x >&2; exit 1; }",
    );
    here.write("pasted.txt", "<go\n>! 7\n").write("seven", "7\n").write("eight", "8\n");
    let jury = "--interactor 'sh jury.sh'";
    here.run("import pasted.txt -o bare.ron").exits(0);
    here.run(&format!("check bare.ron {jury} --input seven")).exits(0).says("accepted");
    here.run(&format!("check bare.ron {jury} --input eight")).exits(1).says("it was 8");
    here.run(&format!("replay bare.ron {jury} --input seven -o run.ron -- echo ! 7")).exits(0);
    assert!(here.read("run.ron").contains("input: \"7\\n\""));

    here.run("import pasted.txt --input eight -o full.ron").exits(0);
    here.run(&format!("check full.ron {jury}")).exits(1).says("it was 8");
    here.run("check bare.ron --input seven").exits(2).complains("need --interactor");
    here.run("replay bare.ron --input seven -- echo ! 7").exits(2).complains("need --interactor");
    here.run(&format!("check bare.ron {jury} --input absent")).exits(2).complains("can't read absent");

    here.run("check run.ron --strict").exits(0).says("--strict had nothing to check");
    here.run("check run.ron").never_says("--strict");
}

#[test]
fn a_generators_size_has_a_least_value() {
    let here = Sandbox::new();
    here.write("gen.sh", "echo $1 >> sizes; echo $1").write("jury.sh", "read answer");
    let stress = |size: &str| {
        here.run(&format!(
            "stress --interactor 'sh jury.sh' --generator 'sh gen.sh {size}' --n 9 --runs 9 -j 1 -- echo ! 1"
        ))
    };
    stress("{n:min=4}").exits(0);
    let sizes = here.read("sizes");
    assert_eq!((sizes.lines().min(), sizes.lines().max()), (Some("4"), Some("9")));
    stress("{n:min=x}").exits(2).complains("{n:min=2}");
    stress("{n:min=10}").exits(2).complains("--n is below");
    for command in ["stress", "shrink"] {
        here.run(&format!("{command} --help")).says("{n:min=1}");
    }
}

#[test]
fn a_shrunk_case_is_rejected_for_the_same_kind_of_reason() {
    let here = Sandbox::new();
    // The smallest cases fail too, but for another reason. Numbers and values are no part of a reason.
    here.write(
        "jury.sh",
        "read n word < $1; read answer
         if [ $n -lt 5 ]; then echo too many queries; else echo \"case $n: expected $word, found 'x$n'\"; fi >&2; exit 1",
    );
    here.write("gen.sh", "echo $1 $(echo w$1 | tr 0-9 a-j)").write("big.ron", "(input: \"500 zebra\\n\")");
    let shrink =
        "shrink big.ron --interactor 'sh jury.sh' --generator 'sh gen.sh {n}' --n 20 --json -- echo ! 1";
    here.run(shrink).exits(1).has(json!({"message": "case 5: expected wf, found 'x5'"}));
}
