//! From a graph to instructions: drops dead code, moves ahead what a draw needs only once, and gives
//! each value a register.

use super::code::{Code, Instruction, Watch};
use super::graph::{Lowered, Node, Value};
use super::op::{Input, Op, Purpose, Space};
use super::registers::{LANES, Register, VECTOR};

/// Testing a mask costs about as much as two operations, and is often mispredicted.
const MIN_SKIPPED: usize = 10;

impl Code {
    pub(crate) fn new(lowered: Lowered, purpose: Purpose) -> Self {
        let Lowered { nodes, value_count, mut inputs, outputs, samplings, .. } = lowered;
        let (mut nodes, is_used) = without_dead_code(nodes, value_count, &outputs);
        let declared = inputs.iter().map(|&(input, _)| input).collect();
        inputs.retain(|(_, value)| is_used[value.0]);
        let varies = varying(&nodes, value_count, &inputs, purpose);
        let is_ahead = |node: &Node| node.is_invariant && !varies[node.writes[0].0];
        nodes.sort_by_key(|node| (!is_ahead(node), !node.is_invariant));
        if purpose < Purpose::Replay {
            nodes = fused(nodes, &varies, &outputs);
        }
        let start = nodes.partition_point(is_ahead);
        let lives = lives(&nodes, value_count, start, &inputs, &outputs);
        let (registers, words) = allocate(&lives, &varies);
        let mut used_channels = vec![[false; 4]; samplings.len()];
        for Node { op, writes, .. } in &mut nodes {
            match op {
                Op::Sample(index) => {
                    used_channels[*index as usize] = [0, 1, 2, 3].map(|at| is_used[writes[at].0]);
                }
                Op::Atomic { has_result, .. } => *has_result = is_used[writes[0].0],
                _ => {}
            }
        }
        let private = words..words + lowered.private_bytes / 4 * LANES;
        let mut code = Self {
            instructions: Vec::new(),
            start,
            operands: Vec::new(),
            words: private.end,
            private,
            workgroup_bytes: lowered.workgroup_bytes,
            inputs: inputs.iter().map(|&(input, value)| (input, registers[value.0])).collect(),
            declared,
            outputs: outputs.iter().map(|value| registers[value.0]).collect(),
            may_discard: lowered.may_discard,
            samplings,
            used_channels,
            labels: lowered.labels,
        };
        code.assemble(&nodes, &registers, purpose);
        code
    }

    fn assemble(&mut self, nodes: &[Node], registers: &[Register], purpose: Purpose) {
        // Each open skip, and each open loop's start with the instructions that leave it.
        let (mut skips, mut loops) = (Vec::<usize>::new(), Vec::<(u32, Vec<usize>)>::new());
        for Node { op, reads, writes, line, .. } in nodes {
            let (here, mut jump) = (self.instructions.len(), 0);
            match op {
                Op::Skip => skips.push(here),
                Op::End => self.instructions[skips.pop().expect("regions nest")].jump = here as u32,
                Op::Loop => loops.push((here as u32, Vec::new())),
                Op::Leave => loops.last_mut().expect("regions nest").1.push(here),
                Op::Repeat(_) => {
                    let exits;
                    (jump, exits) = loops.pop().expect("regions nest");
                    exits.iter().for_each(|&exit| self.instructions[exit].jump = here as u32 + 1);
                }
                _ => {}
            }
            if matches!(op, Op::End | Op::Loop | Op::Declare) {
                continue;
            }
            let register = |value: Option<&Value>| registers[value.map_or(0, |value| value.0)];
            let first = self.operands.len() as u32;
            self.operands.extend(reads.iter().chain(writes).map(|value| registers[value.0]));
            self.instructions.push(Instruction {
                op: *op,
                target: register(writes.first()),
                sources: [0, 1, 2].map(|index| register(reads.get(index))),
                operands: first..self.operands.len() as u32,
                jump,
                watch: Watch::of(*op, purpose),
                line: *line,
            });
        }
    }
}

/// For each value, the nodes that have it among their `values`.
fn index_by(nodes: &[Node], count: usize, values: fn(&Node) -> &[Value]) -> Vec<Vec<usize>> {
    let mut index = vec![Vec::new(); count];
    for (place, node) in nodes.iter().enumerate() {
        values(node).iter().for_each(|value| index[value.0].push(place));
    }
    index
}

/// The nodes that matter, and whether each value does. Every loop stays, since it might not end.
fn without_dead_code(nodes: Vec<Node>, count: usize, outputs: &[Value]) -> (Vec<Node>, Vec<bool>) {
    let writers = index_by(&nodes, count, |node| &node.writes);
    let (mut is_live, mut is_used) = (vec![false; nodes.len()], vec![false; count]);
    let mut keep = |is_live: &mut [bool], roots: Vec<usize>, mut wanted: Vec<Value>| {
        let mut open = roots;
        while !(open.is_empty() && wanted.is_empty()) {
            for place in
                open.drain(..).filter(|&place| !std::mem::replace(&mut is_live[place], true))
            {
                wanted.extend(&nodes[place].reads);
            }
            for value in
                wanted.drain(..).filter(|value| !std::mem::replace(&mut is_used[value.0], true))
            {
                open.extend(&writers[value.0]);
            }
        }
    };
    let is_root = |op| {
        matches!(op, Op::Loop | Op::Leave | Op::Repeat(_) | Op::Name(_) | Op::Reach)
            || matches!(op, Op::Write(..) | Op::Atomic { .. } | Op::Clear | Op::Barrier)
    };
    let roots = (0..nodes.len()).filter(|&place| is_root(nodes[place].op)).collect();
    keep(&mut is_live, roots, outputs.to_vec());
    let skips = worthwhile_skips(&nodes, &is_live);
    keep(&mut is_live, skips, Vec::new());
    let kept = nodes.into_iter().zip(is_live).filter_map(|(node, is_live)| is_live.then_some(node));
    (kept.collect(), is_used)
}

/// Both ends of each region that is long enough to be worth skipping.
fn worthwhile_skips(nodes: &[Node], is_live: &[bool]) -> Vec<usize> {
    let (mut cost, mut open, mut ends) = (0, Vec::new(), Vec::new());
    for (place, node) in nodes.iter().enumerate() {
        match node.op {
            Op::Skip => open.push((place, cost)),
            Op::End => {
                let (start, before) = open.pop().expect("regions nest");
                ends.extend([start, place].iter().filter(|_| cost - before >= MIN_SKIPPED));
            }
            _ if !is_live[place] || node.is_invariant => {}
            Op::Loop | Op::Leave | Op::Sample(_) => cost += MIN_SKIPPED,
            op if op.is_access() => cost += MIN_SKIPPED,
            _ => cost += 1,
        }
    }
    ends
}

/// Whether each value may differ from lane to lane. In replay, lanes also differ in their errors.
fn varying(nodes: &[Node], count: usize, inputs: &[(Input, Value)], purpose: Purpose) -> Vec<bool> {
    let readers = index_by(nodes, count, |node| &node.reads);
    let differs =
        |op: Op| op == Op::Read(Space::Private) || (purpose >= Purpose::Replay && op.is_inexact());
    let mut open: Vec<_> = inputs.iter().map(|&(_, value)| value).collect();
    open.extend(nodes.iter().filter(|node| differs(node.op)).flat_map(|node| &node.writes));
    let mut varies = vec![false; count];
    while let Some(value) = open.pop() {
        if !std::mem::replace(&mut varies[value.0], true) {
            open.extend(readers[value.0].iter().flat_map(|&place| &nodes[place].writes));
        }
    }
    varies
}

/// Merges each product that only one sum reads into that sum, with no change of its bits.
fn fused(mut nodes: Vec<Node>, varies: &[bool], outputs: &[Value]) -> Vec<Node> {
    let mut uses = vec![0; varies.len()];
    nodes.iter().flat_map(|node| &node.reads).chain(outputs).for_each(|value| uses[value.0] += 1);
    // Where each product is that no jump or write to a variable has come after.
    let (mut products, mut is_merged) = (naga::FastHashMap::default(), vec![false; nodes.len()]);
    for place in 0..nodes.len() {
        let Node { op, reads, writes, .. } = &nodes[place];
        match op {
            Op::Mul if varies[writes[0].0] && uses[writes[0].0] == 1 => {
                products.insert(writes[0], place);
            }
            Op::Add => {
                let found = |side: usize| Some((*products.get(&reads[side])?, reads[1 - side]));
                if let Some((product, addend)) = found(1).or(found(0)) {
                    nodes[place].reads = [&nodes[product].reads[..], &[addend]].concat();
                    (nodes[place].op, is_merged[product]) = (Op::MulAdd, true);
                }
            }
            Op::Skip | Op::End | Op::Loop | Op::Leave | Op::Repeat(_) | Op::Copy => {
                products.clear()
            }
            _ => {}
        }
    }
    nodes
        .into_iter()
        .zip(is_merged)
        .filter_map(|(node, is_merged)| (!is_merged).then_some(node))
        .collect()
}

/// The first and the last node at which each value needs its register.
fn lives(
    nodes: &[Node],
    count: usize,
    start: usize,
    inputs: &[(Input, Value)],
    outputs: &[Value],
) -> Vec<Option<[usize; 2]>> {
    let (mut ends, mut loops) = (vec![0; nodes.len()], Vec::new());
    for (place, node) in nodes.iter().enumerate() {
        match node.op {
            Op::Loop => loops.push(place),
            Op::Repeat(_) => ends[loops.pop().expect("regions nest")] = place,
            _ => {}
        }
    }
    let mut lives = vec![None; count];
    inputs.iter().for_each(|(_, value)| lives[value.0] = Some([0; 2]));
    for (place, node) in nodes.iter().enumerate() {
        loops.retain(|&first| ends[first] >= place);
        loops.extend((node.op == Op::Loop).then_some(place));
        for value in node.reads.iter().chain(&node.writes) {
            let [first, last] = lives[value.0].get_or_insert([place; 2]);
            // What comes from outside a loop is needed in each turn of it.
            let around = loops.iter().find(|&&outer| outer >= *first).map(|&outer| ends[outer]);
            *last = if place < start { nodes.len() } else { around.unwrap_or(place).max(*last) };
        }
    }
    for value in outputs {
        lives[value.0].iter_mut().for_each(|life| life[1] = nodes.len());
    }
    lives
}

/// Each value's register, and the words that they take. The last to be freed is the first reused,
/// since it is still in the cache. No instruction writes a register that it reads as another value.
fn allocate(lives: &[Option<[usize; 2]>], varies: &[bool]) -> (Vec<Register>, usize) {
    let events = lives.iter().enumerate().filter_map(|(value, life)| Some((value, (*life)?)));
    let mut events: Vec<_> = events
        .flat_map(|(value, [first, last])| [(first, false, value), (last, true, value)])
        .collect();
    events.sort_unstable();
    let (mut registers, mut words) = (vec![Register::default(); lives.len()], 0);
    let mut free = [Vec::new(), Vec::new()];
    for (_, is_last, value) in events {
        let free = &mut free[usize::from(varies[value])];
        if is_last {
            free.push(registers[value]);
            continue;
        }
        registers[value] = free.pop().unwrap_or_else(|| {
            let (lane_mask, size) = if varies[value] { (u32::MAX, LANES) } else { (0, VECTOR) };
            words += size;
            Register { start: (words - size) as u32, lane_mask }
        });
    }
    (registers, words + LANES)
}
