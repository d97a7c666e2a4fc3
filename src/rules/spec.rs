//! Rules as a person wrote them. A transcript stores them in this form.

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RulesSpec {
    pub name: Option<String>,
    pub tests: Option<String>,
    pub opening: Option<String>,
    pub setup: Option<String>,
    pub prompt: Option<String>,
    pub queries: Vec<String>,
    pub answers: Vec<String>,
    /// This and the next two hold expressions, of which a number is one.
    pub budget: Option<String>,
    pub total_budget: Option<String>,
    pub sums: Vec<(String, String)>,
    pub ignore_case: bool,
}
