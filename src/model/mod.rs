//! Models: what knows a problem's secrets, and so can play its jury, make its cases and tell truth.

mod abilities;
pub(crate) mod native;
pub(crate) mod python;

pub(crate) use abilities::{
    CaseMaker, Certainty, Effort, Model, Oracle, Plan, Scope, Smaller, Trials, case_seed, solver_seed,
};
