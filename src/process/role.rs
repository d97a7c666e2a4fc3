//! Whose process a child is.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChildRole {
    /// It is being judged, so nothing that is done for speed may show to it.
    Solver,
    /// An interactor, a checker, a generator or a model.
    Jury,
}
