//! `git-setup`, `diff` as git calls it, and `diff --rev`, all in real repositories.

use crate::support::{Output, Sandbox, has};

const RECORD: &str = "toolkit record shuffle --n 20 --seed 1";

struct Repository(Sandbox);

impl Repository {
    /// One commit, with two transcripts and a fixture.
    fn new() -> Option<Self> {
        let repository = has("git").then(|| Self(Sandbox::new()))?;
        repository.0.write("fixtures/a.ron", "// A comment.\n(problem: \"shuffle\", n: 20)\n");
        repository.ok(&format!(
            "git init -q . && git config user.name A && git config user.email a@example.com
             {RECORD} --solver shuffle-basic -o transcripts/a.ron
             toolkit record binary-tree --n 31 -o 'transcripts/deep/b c.ron.gz'
             git add -A && git commit -qm first"
        ));
        Some(repository)
    }

    /// The caller's own git settings, and its repository if this runs in a hook, stay out.
    fn sh(&self, script: &str) -> Output {
        let mut command = self.0.command("sh");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        Output::of(command.env("GIT_CEILING_DIRECTORIES", self.0.path("..")).args(["-ec", script]))
    }

    #[track_caller]
    fn ok(&self, script: &str) -> Output {
        self.sh(script).exits(0)
    }

    fn change_solver(&self) {
        self.ok(&format!("{RECORD} -o transcripts/a.ron"));
    }
}

#[test]
fn setup_says_what_it_changed_and_can_be_repeated_and_undone() {
    let Some(repository) = Repository::new() else { return };
    let own = "fixtures/* !diff";
    repository.0.write(".git/info/attributes", own);
    let first = repository.ok("cd transcripts && toolkit git-setup");
    first.says(".git/config: added diff.toolkit.command = toolkit diff").says("attributes: added *.ron ");
    let settings = || repository.ok("cat .git/config .git/info/attributes; git status --porcelain").stdout;
    let before = settings();
    assert!(before.ends_with(own), "{before}");
    repository.ok("toolkit git-setup").says("nothing changed").never_says("added");
    assert_eq!(settings(), before);

    repository.ok("toolkit git-setup --undo").says("removed");
    assert_eq!(repository.0.read(".git/info/attributes"), own);
    repository.change_solver();
    repository.ok("git diff").says("Solver(\"?");
    repository.sh("rm -rf .git && toolkit git-setup").exits(2).complains("git: ");
}

#[test]
fn diff_show_and_log_all_show_runs() {
    let Some(repository) = Repository::new() else { return };
    repository.ok("toolkit git-setup");
    repository.change_solver();
    repository
        .ok("git diff")
        .says("transcripts/a.ron (shuffle-basic) → ")
        .says("queries   37 → ")
        .never_says("Solver(");
    repository.ok("git commit -qam second");
    for command in ["git show", "git log -p"] {
        let output = repository.ok(command).says("-queries: 37\n").says("+solver: \"shuffle\"\n");
        output.says(" → <\n").never_says("Solver(").never_says("Binary");
    }
    repository.ok("git log -p --ext-diff").says("queries   37 → ").says("added transcripts/deep/b c.ron.gz");
}

#[test]
fn added_deleted_and_renamed_files_work() {
    let Some(repository) = Repository::new() else { return };
    repository
        .ok("toolkit git-setup && git mv transcripts/a.ron transcripts/z.ron && git rm -qr transcripts/deep
         toolkit record guess-tree --n 4 -o ./-new.ron && git add -A");
    let output = repository.ok("git diff --cached").says("renamed transcripts/a.ron → transcripts/z.ron");
    let output = output.says("identical").says("deleted transcripts/deep/b c.ron.gz").says("added -new.ron");
    output.says("accepted (guess-tree, n = 4").says("accepted (binary-tree, n = 31");
    repository.ok("git commit -qm second && git show").says("+verdict: accepted").says("-verdict: accepted");
}

#[test]
fn no_edit_is_hidden_and_no_file_stops_git() {
    let Some(repository) = Repository::new() else { return };
    let sandbox = &repository.0;
    sandbox.write("fixtures/a.ron", "// Another \x1b[2J.\n(problem: \"shuffle\", n: 20)\n");
    let recorded = sandbox.read("transcripts/a.ron");
    sandbox.write("transcripts/a.ron", recorded.replace("seed: 1", "seed: 2"));
    let output = repository.ok("toolkit git-setup && git diff").says("+// Another \\x1b[2J.");
    output.says("+    seed: 2,").never_says("can't be read");

    sandbox.write("transcripts/a.ron", recorded.replace("    ],\n)", "oops"));
    sandbox.write("transcripts/deep/b c.ron.gz", b"\x1f\x8b cut off");
    repository.ok("git diff").says("the new file can't be read").says("+oops").says("gzip data is damaged");
    let shown = repository.ok("git commit -qam second && git show").says("+oops").says("+// Another");
    shown.says("gzip data is damaged").never_says("\x1b");
}

#[test]
fn a_revision_is_compared_with_the_working_tree() {
    let Some(repository) = Repository::new() else { return };
    repository.ok("toolkit diff --rev HEAD").says("2 same");
    repository.change_solver();
    repository.ok("mv transcripts/deep transcripts/moved");
    let output = repository.sh("toolkit diff --rev HEAD").exits(1).says("HEAD:transcripts → transcripts");
    output.says("1 changed, 1 added, 1 removed").says("37 → ");
    repository.sh("toolkit diff --rev HEAD --gate").exits(1).says("--accept CASE");
    repository.ok("toolkit diff --rev HEAD --accept 'transcripts/deep/b c.ron'");
    repository.sh("toolkit diff --rev HEAD transcripts/a.ron").exits(1).says("HEAD:transcripts/a.ron");
    repository.sh("cd fixtures && toolkit diff --rev HEAD ../transcripts/").exits(1).says("1 changed");
    repository.sh("toolkit diff --rev HEAD \"$PWD/transcripts/deep\"").exits(1).says("1 case: 1 removed");
    repository.sh("rm -r transcripts && toolkit diff --rev HEAD").exits(1).says("2 removed");
    repository.sh("toolkit diff --rev nonesuch").exits(2).complains("no commit \"nonesuch\"");
    repository.sh("toolkit diff --rev HEAD nowhere").exits(2).complains("neither");
    repository.sh("toolkit diff --rev HEAD nowhere.ron").exits(2).complains("HEAD:nowhere.ron");
}

#[test]
fn one_file_may_be_added_deleted_or_a_link_at_a_revision() {
    let Some(repository) = Repository::new() else { return };
    repository.ok("cp transcripts/a.ron top.ron && ln -s ../top.ron transcripts/link.ron");
    repository.sh("toolkit diff --rev HEAD top.ron").exits(1).says("1 case: 1 added");
    repository.ok("git add -A && git commit -qm second && toolkit diff --rev HEAD --gate").says("3 same");
    repository.ok("toolkit diff --rev HEAD top.ron").says("HEAD:top.ron");
    repository.ok("ln -s deep transcripts/latest && toolkit diff --rev HEAD").says("3 same");
    repository.ok("gzip transcripts/a.ron && toolkit diff --rev HEAD transcripts/a.ron.gz").says("1 same");
    let deleted = "rm -r transcripts/deep && toolkit diff --rev HEAD 'transcripts/deep/b c.ron.gz'";
    repository.sh(deleted).exits(1).says("1 case: 1 removed");
    repository.sh("toolkit diff --rev HEAD^..HEAD").exits(2).complains("not a range");
}

#[test]
fn a_command_run_below_the_suite_says_where_it_is() {
    let Some(repository) = Repository::new() else { return };
    for command in ["test", "diff --rev HEAD"] {
        repository
            .sh(&format!("cd transcripts/deep && toolkit {command}"))
            .exits(2)
            .complains("run this in ../..");
    }
    repository.sh("toolkit test \"$(pwd -P)/fixtures/a.ron\"").exits(1).says("1 case");
}

#[test]
fn colour_follows_the_setting_of_git() {
    let Some(repository) = Repository::new() else { return };
    repository.change_solver();
    repository.ok("toolkit git-setup && CLICOLOR_FORCE=1 git diff").says("\x1b[");
    repository.ok("CLICOLOR_FORCE=1 git -c color.ui=never diff").never_says("\x1b[");
}

/// Records a case that takes more queries with `shuffle-basic` than with the default solver.
fn record_to(file: &str, solver: &str) -> String {
    format!("{RECORD} --solver {solver} -o {file}")
}

#[test]
fn the_gate_stops_a_commit_from_a_hook_in_any_worktree() {
    let Some(repository) = Repository::new() else { return };
    repository.change_solver();
    repository.ok("git commit -qam better && git worktree add -qb side .side && mkdir .side/below below");
    let hook = "#!/bin/sh\ncd below && toolkit diff --rev HEAD --gate ../transcripts\n";
    repository.0.write(".git/hooks/pre-commit", hook);
    repository.ok("chmod +x .git/hooks/pre-commit");
    for worktree in [".", ".side"] {
        repository.ok(&format!("cd {worktree} && git commit -qm same --allow-empty")).complains("2 same");
        let worse = record_to("transcripts/a.ron", "shuffle-basic");
        repository
            .sh(&format!("cd {worktree} && {worse} && git commit -qam worse"))
            .exits(1)
            .complains("→ 37");
    }
    let elsewhere = "mv .git .stored && GIT_DIR=.stored";
    repository.sh(&format!("{elsewhere} toolkit diff --rev HEAD --gate")).exits(1).says("→ 37");
    let from_below = "cd below && GIT_DIR=../.stored GIT_WORK_TREE=.. toolkit diff --rev HEAD ../transcripts";
    repository.sh(from_below).exits(1).says("→ 37");
}

#[test]
fn the_gate_sees_into_a_submodule_or_refuses() {
    let Some(repository) = Repository::new() else { return };
    let commit = "git add -A && git -c user.name=A -c user.email=a@example.com commit -qm next";
    repository.ok(&format!(
        "git init -q .runs && cd .runs && {} && {commit} && cd .. && echo .runs > .gitignore
         git -c protocol.file.allow=always submodule -q add ./.runs transcripts/runs && {commit}",
        record_to("a.ron", "shuffle"),
    ));
    repository.ok("toolkit diff --rev HEAD --gate").says("3 same");
    // Committed inside the submodule, the change is still one to the project around it.
    repository.ok(&format!("cd transcripts/runs && {} && {commit}", record_to("a.ron", "shuffle-basic")));
    for path in ["", "transcripts/runs", "transcripts/runs/a.ron"] {
        repository.sh(&format!("toolkit diff --rev HEAD --gate {path}")).exits(1).says("→ 37");
    }
    repository.ok("cd transcripts/runs && toolkit diff --rev HEAD --gate .").says("1 same");
    repository.ok("git submodule -q deinit -f transcripts/runs");
    for path in ["", "transcripts/runs"] {
        let gate = repository.sh(&format!("toolkit diff --rev HEAD --gate {path}"));
        gate.exits(2).complains("the submodule transcripts/runs is not checked out");
    }
}

#[test]
fn the_gate_follows_a_link_to_a_folder_or_refuses() {
    let Some(repository) = Repository::new() else { return };
    repository.ok(&format!(
        "{} && ln -s ../archive transcripts/linked && ln -s . transcripts/loop && ln -s /nowhere transcripts/stray
         git add -A && git commit -qm second && {}",
        record_to("archive/a.ron", "shuffle"),
        record_to("archive/a.ron", "shuffle-basic"),
    ));
    repository.sh("toolkit diff --rev HEAD --gate").exits(1).says("3 cases: 1 changed, 2 same");
    let outside = Sandbox::new();
    repository.ok(&format!("ln -s {} transcripts/out && git add -A", outside.path("").display()));
    let gate = repository.sh("git commit -qm third && toolkit diff --rev HEAD --gate");
    gate.exits(2).complains("HEAD:transcripts/out: a symbolic link leads out of the repository");
}
