//! The legal queries of a conversation and their replies, as numbers.

use super::Problem;

/// A view of answered queries, in the order in which they were asked.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    pub n: usize,
    queries: &'a [usize],
    replies: &'a [usize],
    query_width: usize,
    reply_width: usize,
}

impl<'a> History<'a> {
    /// `queries` and `replies` hold one message after another. Unanswered queries are left out.
    pub fn new(problem: &dyn Problem, n: usize, queries: &'a [usize], replies: &'a [usize]) -> Self {
        let query_width = problem.query_form(n).count();
        let reply_width = problem.reply_form(n).count().max(1);
        Self { n, queries, replies, query_width, reply_width }
    }

    pub fn len(&self) -> usize {
        self.replies.len() / self.reply_width
    }

    /// The query at `index`, and its reply.
    pub fn get(&self, index: usize) -> (&'a [usize], &'a [usize]) {
        (
            &self.queries[index * self.query_width..][..self.query_width],
            &self.replies[index * self.reply_width..][..self.reply_width],
        )
    }

    pub fn iter(self) -> impl Iterator<Item = (&'a [usize], &'a [usize])> + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }

    /// The first `count` exchanges.
    pub fn prefix(self, count: usize) -> Self {
        Self { replies: &self.replies[..count * self.reply_width], ..self }
    }

    /// The index of the first reply that is not true of `secret`.
    pub fn first_misfit(self, problem: &dyn Problem, secret: &[usize]) -> Option<usize> {
        self.iter().position(|(query, reply)| problem.reply(secret, query) != reply)
    }
}
