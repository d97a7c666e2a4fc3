//! Keeps a child on the core that we run on, for as long as that is quicker.
//!
//! We ourselves stay free, so the system still spreads runs over the cores, and the child follows.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::placement::{self, Placement, WINDOW_TURNS};
use super::procfs::{family, threads};
use super::single_core::needs_one_core;
use crate::process::role::ChildRole;

const NO_CORE: usize = usize::MAX;

thread_local! {
    /// A wait for one side must be able to free the other, which may be computing too.
    static HOLDS: RefCell<Vec<Weak<Hold>>> = const { RefCell::new(Vec::new()) };
}

struct Hold {
    pid: Pid,
    own_cores: CpuSet,
    core: AtomicUsize,
}

impl Hold {
    fn let_go(&self) {
        if self.core.swap(NO_CORE, Ordering::Relaxed) == NO_CORE {
            return;
        }
        // What a jury has started meanwhile has inherited the one core.
        for thread in family(self.pid).into_iter().flat_map(threads) {
            let _ = sched_setaffinity(Some(thread), &self.own_cores);
        }
    }
}

/// Call it while waiting, so that children which have begun to compute get their cores back.
pub(in crate::process) fn let_go_if_slow() {
    HOLDS.with_borrow_mut(|holds| {
        if !holds.is_empty() && placement::has_slowed() {
            holds.drain(..).filter_map(|hold| hold.upgrade()).for_each(|hold| hold.let_go());
        }
    });
}

pub(in crate::process) struct CoreAffinity {
    pid: Pid,
    role: ChildRole,
    turns: u64,
    /// The processes that may be held. None may, until the child has long been under way.
    holdable: Vec<Pid>,
    hold: Option<Arc<Hold>>,
}

impl CoreAffinity {
    pub fn new(pid: Pid, role: ChildRole) -> Self {
        Self { pid, role, turns: 0, holdable: Vec::new(), hold: None }
    }

    /// Call it just before each write to the child. A message that takes several counts as so many turns.
    pub fn begin_turn(&mut self) {
        self.turns += 1;
        if self.turns.is_multiple_of(WINDOW_TURNS) {
            self.find_what_may_be_held();
        }
        if placement::next_turn() == Placement::Together && !self.holdable.is_empty() {
            self.hold_on(sched_getcpu());
        } else {
            self.let_go();
        }
    }

    /// It must be called before the child is reaped, since its id may then pass to another process.
    pub fn let_go(&mut self) {
        if let Some(hold) = self.hold.take() {
            hold.let_go();
        }
    }

    fn find_what_may_be_held(&mut self) {
        match self.role {
            ChildRole::Solver if self.turns == WINDOW_TURNS && needs_one_core(self.pid) => {
                self.holdable = vec![self.pid];
            }
            ChildRole::Solver => {}
            ChildRole::Jury => {
                self.holdable = family(self.pid);
                if self.holdable.iter().any(|&process| threads(process).len() > 1) {
                    self.holdable.clear();
                }
            }
        }
    }

    fn hold_on(&mut self, core: usize) {
        let hold = match self.hold.take() {
            Some(hold) if hold.core.load(Ordering::Relaxed) != NO_CORE => hold,
            _ => self.new_hold(),
        };
        if hold.core.swap(core, Ordering::Relaxed) != core
            && core < CpuSet::MAX_CPU
            && hold.own_cores.is_set(core)
        {
            let mut only = CpuSet::new();
            only.set(core);
            for &process in &self.holdable {
                let _ = sched_setaffinity(Some(process), &only);
            }
        }
        self.hold = Some(hold);
    }

    fn new_hold(&self) -> Arc<Hold> {
        let own_cores = sched_getaffinity(Some(self.pid)).unwrap_or_default();
        let hold = Arc::new(Hold { pid: self.pid, own_cores, core: AtomicUsize::new(NO_CORE) });
        HOLDS.with_borrow_mut(|holds| {
            holds.retain(|other| other.strong_count() > 0);
            holds.push(Arc::downgrade(&hold));
        });
        hold
    }
}
