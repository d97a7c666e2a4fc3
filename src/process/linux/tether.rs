//! Keeps a child on the core that we run on, for as long as that is quicker.
//!
//! We ourselves stay free, so the system still spreads runs over the cores, and the child follows.

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::placement::{self, Placement, WINDOW_TURNS};
use super::procfs::{family, threads};
use super::single_core::is_blind_to_cores;
use crate::process::role::ChildRole;

pub(in crate::process) struct Tether {
    pid: Pid,
    role: ChildRole,
    turns: u32,
    /// The processes that may be held. None may, until the child has long been under way.
    holdable: Vec<Pid>,
    hold: Option<Hold>,
}

struct Hold {
    core: usize,
    own_cores: CpuSet,
}

impl Tether {
    pub fn new(pid: Pid, role: ChildRole) -> Self {
        Self { pid, role, turns: 0, holdable: Vec::new(), hold: None }
    }

    /// Call it just before a write that will wake the child.
    pub fn begin_turn(&mut self) {
        self.turns = self.turns.wrapping_add(1);
        if self.turns.is_multiple_of(WINDOW_TURNS) {
            self.find_what_may_be_held();
        }
        if placement::next_turn() == Placement::Together && !self.holdable.is_empty() {
            self.hold_on(sched_getcpu());
        } else {
            self.let_go();
        }
    }

    /// Call it while waiting, so that a child which has begun to compute gets its cores back.
    pub fn let_go_if_slow(&mut self) {
        if self.hold.is_some() && placement::has_slowed() {
            self.let_go();
        }
    }

    fn find_what_may_be_held(&mut self) {
        match self.role {
            ChildRole::Solver if self.turns == WINDOW_TURNS && is_blind_to_cores(self.pid) => {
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
        let own_cores = match &self.hold {
            Some(hold) if hold.core == core => return,
            Some(hold) => hold.own_cores,
            None => sched_getaffinity(Some(self.pid)).unwrap_or_default(),
        };
        if core >= CpuSet::MAX_CPU || !own_cores.is_set(core) {
            return;
        }
        let mut only = CpuSet::new();
        only.set(core);
        for &process in &self.holdable {
            let _ = sched_setaffinity(Some(process), &only);
        }
        self.hold = Some(Hold { core, own_cores });
    }

    fn let_go(&mut self) {
        let Some(hold) = self.hold.take() else { return };
        // What a jury has started meanwhile has inherited the one core.
        for thread in family(self.pid).into_iter().flat_map(threads) {
            let _ = sched_setaffinity(Some(thread), &hold.own_cores);
        }
    }
}
