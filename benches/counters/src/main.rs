//! The cost of one increment of one of eight counters, beside other ways to count.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use optstat::Reason;

optstat::reasons! {
    enum Key in "bench" { K0, K1, K2, K3, K4, K5, K6, K7 }
}

const PASSES: usize = 400;
const ROUNDS: usize = 41;

/// Nanoseconds for each key, while `threads` threads run `count` over and over.
fn time(threads: usize, keys: &[Key], count: &(dyn Fn(&[Key]) + Sync)) -> f64 {
    let start = Instant::now();
    thread::scope(|scope| {
        (0..threads).for_each(|_| _ = scope.spawn(|| (0..PASSES).for_each(|_| count(black_box(keys)))));
    });
    start.elapsed().as_nanos() as f64 / (PASSES * keys.len()) as f64
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    use Key::*;
    let states = std::iter::successors(Some(1_u32), |state| Some(state.wrapping_mul(69069).wrapping_add(1)));
    let keys: Vec<Key> =
        states.map(|state| [K0, K1, K2, K3, K4, K5, K6, K7][state as usize >> 29]).take(8192).collect();

    let atomics: [AtomicU64; 8] = Default::default();
    metrics_exporter_prometheus::PrometheusBuilder::new().install_recorder()?;
    let metrics: [_; 8] = std::array::from_fn(|n| metrics::counter!(format!("k{n}")));
    let prometheus = (0..8).map(|n| prometheus::IntCounter::new(format!("k{n}"), "a counter"));
    let prometheus: Vec<_> = prometheus.collect::<Result<_, _>>()?;

    type Way<'w> = (&'w str, &'w (dyn Fn(&[Key]) + Sync));
    let ways: [Way; 5] = [
        ("a plain add, not shared", &|keys| {
            let mut cells = [0_u64; 8];
            keys.iter().for_each(|&key| cells[key as usize] += 1);
            black_box(cells);
        }),
        ("optstat", &|keys| keys.iter().for_each(|key| key.count())),
        ("a shared atomic", &|keys| {
            keys.iter().for_each(|&key| _ = atomics[key as usize].fetch_add(1, Relaxed))
        }),
        ("`metrics`, handles kept", &|keys| keys.iter().for_each(|&key| metrics[key as usize].increment(1))),
        ("`prometheus`", &|keys| keys.iter().for_each(|&key| prometheus[key as usize].inc())),
    ];
    // The ways take turns, so that all meet the same noise.
    let round = |_| ways.map(|(_, count)| [1, 2].map(|threads| time(threads, &keys, count)));
    let rounds: [_; ROUNDS] = std::array::from_fn(round);
    let median = |way: usize, column: usize| {
        let mut times = rounds.map(|round| round[way][column]);
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    };
    let costs: [_; 5] = std::array::from_fn(|way| (ways[way].0, [median(way, 0), median(way, 1)]));
    for (name, [one, two]) in costs {
        let [plain_one, plain_two] = costs[0].1;
        println!("{name}\t{one:.2} ns\t{:.2}x\t{two:.2} ns\t{:.2}x", one / plain_one, two / plain_two);
    }
    assert_eq!(optstat::snapshot().get(K0), atomics[0].load(Relaxed), "both counted the same keys");
    Ok(())
}
