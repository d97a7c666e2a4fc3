//! `toolkit list`

use super::console;
use super::exit::ExitKind;
use crate::base::error::Result;
use crate::base::text::visible;
use crate::builtins;
use crate::project::Project;
use crate::render::list;

/// List the problems, with their solvers, shapes and budgets
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  toolkit list
  toolkit list --json")]
pub(super) struct ListArgs {
    /// Print one JSON object for each problem
    #[arg(long)]
    json: bool,
}

impl ListArgs {
    pub fn run(self) -> Result<ExitKind> {
        if self.json {
            builtins::ALL.iter().for_each(|builtin| console::print_json(&list::json(builtin)));
            return Ok(ExitKind::Success);
        }
        let mut sections: Vec<String> =
            builtins::ALL.iter().map(|builtin| list::problem(console::screen(), builtin)).collect();
        let project = Project::find()?;
        let configured: [(_, Vec<&str>); 2] = [
            ("problems", project.interactor_names().collect()),
            ("solvers", project.solver_names().collect()),
        ];
        for (kind, names) in configured.iter().filter(|(_, names)| !names.is_empty()) {
            sections.push(format!("{kind} in toolkit.ron: {}\n", visible(&names.join(", "))));
        }
        console::print(sections.join("\n"));
        Ok(ExitKind::Success)
    }
}
