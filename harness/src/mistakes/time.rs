//! A picture of another moment than the one that it was judged at.

use cpuraster::Frame;

use super::search::{Mistake, Search};

/// The times that are tried first, as runs: up to so many seconds, in such steps.
const GRID: [(f64, f64); 4] = [(5.0, 0.125), (15.0, 0.25), (60.0, 1.0), (300.0, 5.0)];
/// How many of those are followed to a better time nearby.
const FOLLOWED: usize = 4;
const FINEST_STEP: f64 = 1.0 / 4096.0;

pub fn try_other_times(search: &mut Search) {
    let judged_at = search.shot.seconds();
    // No motion has a period that divides both.
    let moves = |later| draw(search, judged_at + later).is_some_and(|it| it != search.reference);
    if ![0.731, 17.3].into_iter().any(moves) {
        return;
    }
    let mut times = vec![(0.0, GRID[0].1)];
    for (end, step) in GRID {
        let start = times[times.len() - 1].0;
        let count = ((end - start) / step) as u32;
        times.extend((1..=count).map(|index| (start + f64::from(index) * step, step)));
    }
    let mut tried: Vec<(f64, f64, f64)> = Vec::new();
    for (time, step) in times {
        let frame = draw(search, time);
        tried.push((time, step, search.left(frame)));
        if matches!(tried[..], [.., (_, _, dip), (_, _, left)] if dip < left && search.is_close(dip))
        {
            break;
        }
    }
    let is_dip = |&index: &usize| {
        let mut around =
            tried[index.saturating_sub(1)..].iter().take(if index == 0 { 2 } else { 3 });
        around.all(|other| other.2 >= tried[index].2)
    };
    let mut dips = Vec::from_iter((0..tried.len()).filter(is_dip).map(|index| tried[index]));
    dips.sort_by(|a, b| a.2.total_cmp(&b.2));

    let mut starts = Vec::from_iter(dips.iter().take(FOLLOWED).map(|it| (it.0, it.1)));
    // Of the repeats of a motion, the first is the likeliest.
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A picture may also be just a frame early or late.
    for (start, step) in [(judged_at, 1.0 / 32.0)].into_iter().chain(starts) {
        let (time, left) = search.descend(start, [step / 2.0, FINEST_STEP], draw);
        let (time, is_close) = (roundest(search, time, left), search.is_close(left));
        let advice = Some(format!(
            "It fits `--time {time}`, and was judged at {judged_at}. A moved camera or object can look the same."
        ));
        let frame = draw(search, time).filter(|_| time != judged_at);
        let mistake = Mistake { words: Some("is of another time"), advice, is_fitted: true };
        search.consider(mistake, frame);
        if is_close {
            break;
        }
    }
}

fn draw(search: &mut Search, seconds: f64) -> Option<Frame> {
    let (scene, size) = (search.shot.scene(), search.shot.size());
    let list = (!search.is_over()).then(|| scene.at(seconds, size))?;
    search.draw(scene, &list)
}

/// The time with the fewest digits that fits about as well as `time`, which leaves `left`.
fn roundest(search: &mut Search, time: f64, left: f64) -> f64 {
    // Adding zero takes the sign from a zero.
    let rounded = |scale: f64| (time * scale).round() / scale + 0.0;
    let fits = |&other: &f64| {
        let frame = draw(search, other);
        search.left(frame) <= 1.1 * left
    };
    [1.0, 10.0, 100.0, 1000.0].map(rounded).into_iter().find(fits).unwrap_or(rounded(1e4))
}
