//! Dominators, loops and regions of random graphs, irreducible and endless ones among them.

use std::io::Write;
use std::process::Command;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{seeded, with_facts};
use crate::passes::analysis::post_dominators::PostDominators;
use crate::passes::analysis::{Facts, RegionId, RegionTree};
use crate::passes::ir::BlockId;

/// A function of the blocks `b0`, `b1` and so on. Most edges are short, so that regions are common.
fn function() -> impl Strategy<Value = String> {
    let hop = prop_oneof![8 => 1..3_isize, 2 => -3..1_isize, 1 => -20..20_isize];
    let edges = prop_oneof![20 => vec(hop.clone(), 1..3), 1 => vec(hop, 0..4)];
    vec(edges, 1..24).prop_map(|blocks| {
        let mut text = String::from("define void @f(i8 %x) {\n");
        for (index, hops) in blocks.iter().enumerate() {
            let mut targets = hops.iter().map(|&hop| index.saturating_add_signed(hop).clamp(1, blocks.len()));
            let terminator = targets.next().map_or("unreachable".into(), |default| {
                let cases = targets.enumerate().map(|(case, to)| format!("i8 {case}, label %b{to} "));
                format!("switch i8 %x, label %b{default} [ {}]", cases.collect::<String>())
            });
            text += &format!("b{index}:\n  {terminator}\n");
        }
        format!("{text}b{}:\n  ret void\n}}\n", blocks.len())
    })
}

/// What `starts` reach by `edges` without entering `barred`.
fn reach<'c>(starts: &[BlockId], barred: BlockId, edges: impl Fn(BlockId) -> &'c [BlockId]) -> Vec<BlockId> {
    let (mut found, mut pending) = (Vec::new(), starts.to_vec());
    while let Some(block) = pending.pop() {
        if block != barred && !found.contains(&block) {
            found.push(block);
            pending.extend(edges(block));
        }
    }
    found
}

fn all_regions(tree: &RegionTree) -> Vec<(RegionId, usize)> {
    let (mut all, mut pending) = (Vec::new(), vec![(None, 0)]);
    while let Some((id, depth)) = pending.pop() {
        all.extend(id.map(|id| (id, depth)));
        pending.extend(tree.children(id).iter().rev().map(|&child| (Some(child), depth + 1)));
    }
    all
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_dominator_is_on_every_path(ir in function()) {
        with_facts(&ir, |Facts { cfg, dominators, .. }| {
            for a in cfg.blocks() {
                let avoiding = reach(&[cfg.entry()], a, |block| cfg.successors(block));
                assert!(cfg.blocks().all(|b| dominators.dominates(a, b) != avoiding.contains(&b)));
            }
        });
    }

    #[test]
    fn a_loop_is_what_reaches_its_back_edges(ir in function()) {
        with_facts(&ir, |Facts { cfg, dominators, loops, .. }| {
            for &header in cfg.reverse_postorder() {
                let mut latches = cfg.predecessors(header).to_vec();
                latches.retain(|&block| cfg.is_reachable(block) && dominators.dominates(header, block));
                assert_eq!(loops.headed_by(header).is_some(), !latches.is_empty());
                let Some(id) = loops.headed_by(header) else { continue };
                let body = reach(&latches, header, |block| cfg.predecessors(block));
                let is_inside = |block| block == header || body.contains(&block);
                assert!(cfg.reverse_postorder().iter().all(|&b| loops.contains(id, b) == is_inside(b)));
            }
        });
    }

    #[test]
    fn a_region_is_entered_and_left_in_one_place(ir in function()) {
        with_facts(&ir, |Facts { cfg, dominators, budget, .. }| {
            let tree = RegionTree::new(cfg, dominators, budget).unwrap();
            assert_eq!(all_regions(&tree).len(), tree.len());
            for region in all_regions(&tree).into_iter().map(|(id, _)| tree.region(id)) {
                let inside = reach(&[region.entry], region.exit, |block| cfg.successors(block));
                assert!(cfg.blocks().all(|b| region.contains(dominators, b) == inside.contains(&b)));
                let mut sources = inside[1..].iter().flat_map(|&block| cfg.predecessors(block));
                assert!(sources.all(|from| inside.contains(from) || !cfg.is_reachable(*from)));
            }
        });
    }
}

/// Compares `ours` with what `read` makes of an `opt` printer's output, on 2,000 functions.
fn compare(printer: &str, title: &str, read: fn(&str) -> Vec<String>, ours: fn(&Facts) -> Vec<String>) {
    let mut runner = TestRunner::deterministic();
    let functions: Vec<_> = (0..2_000).map(|_| function().new_tree(&mut runner).unwrap().current()).collect();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    for (index, ir) in functions.iter().enumerate() {
        file.write_all(ir.replace("@f", &format!("@f{index}")).as_bytes()).unwrap();
    }
    let mut opt = Command::new("opt-19");
    let output =
        opt.args([&format!("-passes=print<{printer}>"), "-disable-output"]).arg(file.path()).output();
    let printed = String::from_utf8(output.expect("opt-19").stderr).unwrap();
    let sections: Vec<_> = printed.split(title).skip(1).collect();
    assert_eq!(sections.len(), functions.len(), "{printed:.500}");
    for (ir, section) in functions.iter().zip(sections) {
        assert_eq!(with_facts(ir, ours), read(section), "{ir}");
    }
}

/// The lines `[DEPTH] TEXT` of a printed tree.
fn levels(printed: &str) -> impl Iterator<Item = (usize, &str)> {
    printed.lines().filter_map(|line| {
        let (depth, text) = line.trim().strip_prefix('[')?.split_once("] ")?;
        Some((depth.parse().ok()?, text))
    })
}

/// The edges between blocks of a printed dominator tree, sorted.
fn tree_edges(printed: &str) -> Vec<String> {
    let (mut path, mut edges) = (Vec::new(), Vec::new());
    for (depth, text) in levels(printed) {
        path.truncate(depth - 1);
        path.push(text.split(' ').next().unwrap().strip_prefix("%b"));
        if let [.., Some(parent), Some(child)] = path[..] {
            edges.push(format!("{parent} > {child}"));
        }
    }
    edges.sort();
    edges
}

fn edges_by(facts: &Facts, parent: impl Fn(BlockId) -> Option<BlockId>) -> Vec<String> {
    let edge = |child: BlockId| Some(format!("{} > {}", parent(child)?.index(), child.index()));
    let mut edges: Vec<_> = facts.cfg.blocks().filter_map(edge).collect();
    edges.sort();
    edges
}

#[test]
#[ignore = "needs opt-19"]
fn llvm_finds_the_same_dominators() {
    compare("domtree", "Tree for function", tree_edges, |facts| {
        edges_by(facts, |b| facts.dominators.idom(b))
    });
}

#[test]
#[ignore = "needs opt-19"]
fn llvm_finds_the_same_post_dominators() {
    compare("postdomtree", "Tree for function", tree_edges, |facts| {
        let after = PostDominators::new(&facts.cfg, &facts.budget).unwrap();
        edges_by(facts, |block| after.immediate(block))
    });
}

#[test]
#[ignore = "needs opt-19"]
fn llvm_finds_the_same_loops() {
    let read = |printed: &str| {
        let loops =
            printed.lines().filter_map(|line| line.split_once("at depth ")?.1.split_once(" containing: "));
        let name = |block: &str| block.split('<').next().unwrap().to_owned();
        let members = loops.flat_map(|(depth, blocks)| {
            blocks.split(',').map(move |block| format!("{} at {depth} has {}", name(blocks), name(block)))
        });
        let mut members: Vec<_> = members.collect();
        members.sort();
        members
    };
    compare("loops", "Loop info for function", read, |Facts { cfg, loops, .. }| {
        let pairs = cfg.blocks().flat_map(|block| loops.around(block).map(move |id| (id, block.index())));
        let member =
            |(id, block)| format!("%b{} at {} has %b{block}", loops.header(id).index(), loops.depth(id));
        let mut members: Vec<_> = pairs.map(member).collect();
        members.sort();
        members
    });
}

#[test]
#[ignore = "needs opt-19"]
fn llvm_finds_the_same_regions_in_the_same_order() {
    let read =
        |printed: &str| levels(printed).skip(1).map(|(depth, name)| format!("{depth}: {name}")).collect();
    compare("regions", "Region Tree for function", read, |facts| {
        let tree = RegionTree::new(&facts.cfg, &facts.dominators, &facts.budget).unwrap();
        let regions = all_regions(&tree).into_iter().map(|(id, depth)| (tree.region(id), depth));
        regions.map(|(it, depth)| format!("{depth}: b{} => b{}", it.entry.index(), it.exit.index())).collect()
    });
}
