//! The registry, for `list`.

use serde_json::{Value, json};

use super::{Screen, Tone};
use crate::problem::Builtin;

pub(crate) fn problem(screen: Screen, builtin: &Builtin) -> String {
    let (low, high) = builtin.rules.sizes().into_inner();
    let mut lines = vec![
        format!("{}: {}", screen.paint(Tone::Strong, builtin.name()), builtin.summary),
        format!("  n        {low} to {high}"),
        format!("  budget   {}; {} at n = {high}", builtin.budget_formula, builtin.rules.budget(high)),
    ];
    let mut section = |title: &str, rows: Vec<(String, String)>| {
        for (at, (name, summary)) in rows.into_iter().enumerate() {
            lines.push(format!(
                "  {:8} {name:18} {}",
                if at == 0 { title } else { "" },
                screen.paint(Tone::Faint, summary)
            ));
        }
    };
    section("solvers", builtin.solvers.iter().map(|it| (it.name.into(), it.summary.into())).collect());
    section("shapes", builtin.shapes.iter().map(|it| (it.name.into(), it.summary.into())).collect());
    let subtasks = (1..).zip(builtin.subtasks).map(|(number, subtask): (usize, _)| {
        let cases =
            subtask.only.map_or_else(|| format!("n ≤ {}", subtask.max_n), |only| format!("a {}", only.shape));
        (
            format!("{number} ({} points)", subtask.points),
            format!("{cases}; budget {}", subtask.budget_formula),
        )
    });
    section("subtasks", subtasks.collect());
    section(
        "jury",
        builtin
            .adversary
            .iter()
            .map(|_| ("--adaptive".into(), "chooses the secret as it goes".into()))
            .collect(),
    );
    lines.join("\n") + "\n"
}

pub(crate) fn json(builtin: &Builtin) -> Value {
    let (low, high) = builtin.rules.sizes().into_inner();
    let subtasks = builtin
        .subtasks
        .iter()
        .map(|it| json!({"points": it.points, "max_n": it.max_n, "budget_formula": it.budget_formula}));
    json!({
        "problem": builtin.name(),
        "min_n": low,
        "max_n": high,
        "budget": builtin.rules.budget(high),
        "budget_formula": builtin.budget_formula,
        "solvers": builtin.solvers.iter().map(|solver| solver.name).collect::<Vec<_>>(),
        "shapes": builtin.shapes.iter().map(|shape| shape.name).collect::<Vec<_>>(),
        "subtasks": subtasks.collect::<Vec<_>>(),
        "adaptive": builtin.adversary.is_some(),
    })
}
