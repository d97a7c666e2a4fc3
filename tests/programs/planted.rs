//! Textbook solvers of the three problems, each with a choice of planted bugs: `planted PROBLEM BUG`.
//! With the bug `none` they are right, though not always within the budget.

use std::io::stdin;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, process, thread};

fn read() -> String {
    let mut line = String::new();
    if stdin().read_line(&mut line).unwrap() == 0 || line.trim() == "-1" {
        process::exit(0);
    }
    line.trim().to_owned()
}

fn join(values: &[usize]) -> String {
    values.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
}

fn ask(query: &[usize]) -> String {
    println!("? {}", join(query));
    read()
}

fn shuffle(n: usize, bug: &str) {
    let ordered = |i, j| if ask(&[i, j]) == ">" { (i, j) } else { (j, i) };
    let mut ranking = vec![1];
    if n > 1 {
        ranking.clear();
        let (mut high, mut low) = ordered(n, n - 1);
        let mut upsets = 0;
        for next in (1..=n - 2).rev() {
            let (winner, loser) = ordered(high, next);
            ranking.push(winner);
            upsets = if winner == next { upsets + 1 } else { 0 };
            (high, low) = match bug {
                // Three upsets in a row need n = 5.
                "wrong" if upsets == 3 => (low, loser),
                "illegal" if upsets == 3 => ordered(loser, loser),
                "hang" if upsets == 3 => loop {
                    thread::sleep(Duration::from_secs(1));
                },
                "crashes" if upsets == 3 => process::exit(7),
                "crashes" if n == 3 => process::exit(8),
                "unlucky" if microseconds() % 8 == 0 => (loser, low),
                _ if winner == next => (loser, low),
                _ => ordered(loser, low),
            };
        }
        ranking.extend([high, low]);
    }
    let mut array = vec![0; n];
    for (rank, position) in ranking.into_iter().enumerate() {
        array[position - 1] = n - rank;
    }
    println!("! {}", join(&array));
}

fn microseconds() -> u32 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().subsec_micros()
}

fn binary_tree(n: usize, bug: &str) {
    let distance = |x, y| ask(&[x, y]).parse::<usize>().unwrap();
    let from =
        |x| -> Vec<usize> { (0..=n).map(|y| if y == 0 || y == x { 0 } else { distance(x, y) }).collect() };
    let farthest = |distances: &[usize]| (1..=n).max_by_key(|&v| distances[v]).unwrap();
    let radius = n.ilog2() as usize;
    let from_leaf = from(farthest(&from(1)));
    let opposite = farthest(&from_leaf);
    // A vertex halfway from a leaf need not be the root once there are three levels.
    let is_root = |&v: &usize| from_leaf[v] == radius && (bug == "crash" || distance(opposite, v) == radius);
    let root = (1..=n).find(is_root).unwrap();
    let depth = from(root);
    let mut parents = vec![0; n];
    let mut subtrees = vec![(root, (1..=n).filter(|&v| v != root).collect::<Vec<_>>())];
    while let Some((top, below)) = subtrees.pop().filter(|_| n > 1) {
        let (children, deeper): (Vec<usize>, Vec<_>) =
            below.iter().partition(|&&v| depth[v] == depth[top] + 1);
        children.iter().for_each(|&child| parents[child - 1] = top);
        assert_eq!(children.len(), 2);
        if bug == "silent" && depth[top] == 2 {
            return;
        }
        if bug == "wasteful" {
            from(top);
        }
        let (left, right): (Vec<_>, Vec<_>) =
            deeper.iter().partition(|&&v| distance(children[0], v) + depth[children[0]] == depth[v]);
        subtrees.extend(
            [(children[0], left), (children[1], right)].into_iter().filter(|(_, rest)| !rest.is_empty()),
        );
    }
    println!("! {}", join(&parents));
}

/// How many of each vertex's neighbours come before it in `order`.
fn earlier_neighbours(order: &[usize]) -> Vec<usize> {
    let mut earlier = vec![0; order.len() + 1];
    let mut before = 0;
    for (&vertex, after) in order.iter().zip(ask(order).split(' ')) {
        let after: usize = after.parse().unwrap();
        earlier[vertex] = before + 1 - after;
        before = after;
    }
    earlier
}

fn guess_tree(n: usize, bug: &str) {
    let mut edges = Vec::new();
    // With a vertex first and then last, the counts of its neighbours change by one.
    for vertex in 1..n {
        let rest: Vec<usize> = (1..=n).filter(|&v| v != vertex).collect();
        let first = earlier_neighbours(&[&[vertex], &rest[..]].concat());
        let last = earlier_neighbours(&[&rest[..], &[vertex]].concat());
        if bug == "abort" && last[vertex] >= 4 {
            process::abort();
        }
        edges.extend((vertex + 1..=n).filter(|&v| first[v] != last[v]).map(|v| (vertex, v)));
    }
    // The degree that gives this away needs n = 5.
    if bug == "wrong" && (1..=n).any(|v| edges.iter().filter(|&&(a, b)| a == v || b == v).count() >= 4) {
        edges = (1..n).map(|v| (v, v + 1)).collect();
    }
    println!("!");
    edges.iter().for_each(|(u, v)| println!("{u} {v}"));
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let solve = match &arguments[1][..] {
        "shuffle" => shuffle,
        "binary-tree" => binary_tree,
        _ => guess_tree,
    };
    solve(read().parse().unwrap(), &arguments[2]);
}
