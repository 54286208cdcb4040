//! Checks the WGSL executor against the acceptance intervals of the WebGPU conformance tests, at every SIMD level.
//!
//! ```sh
//! cargo run -p cpuraster --features wgsl --example cts -- CTS/src/resources/cache/webgpu/shader/execution
//! ```

mod cache;
mod shader;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cpuraster::texmath::lanes::SimdLevel;
use cpuraster::wgsl::{Bindings, Compiled, ComputeShader, Source};
use cpuraster::{Dispatcher, Draw, Frame, FrameFormat, Pass, Rasterizer};

use self::cache::{Case, Intervals, Scalar, Type, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How many misses of one list are printed.
const SHOWN: usize = 3;

#[derive(Default)]
struct Tally {
    inside: usize,
    outside: usize,
    /// Those that accept any result.
    unbounded: usize,
    /// Those of abstract numbers.
    left_out: usize,
}

fn main() -> ExitCode {
    match check_folder() {
        Ok(Tally { inside, outside, unbounded, left_out }) => {
            println!("{inside} cases are inside their intervals, and {outside} are outside.");
            println!("{unbounded} more accept any result, and {left_out} are of abstract numbers.");
            ExitCode::from(u8::from(outside > 0))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn check_folder() -> Result<Tally> {
    let folder = std::env::args().nth(1).ok_or("give the folder of the CTS's case cache")?;
    let files = files_in(folder.as_ref()).map_err(|error| format!("{folder}: {error}"))?;
    if files.is_empty() {
        return Err(format!("{folder} has no .bin files").into());
    }
    let mut tally = Tally::default();
    for path in files {
        let lists = cache::read(&std::fs::read(&path)?);
        let file = path.file_stem().unwrap_or_default().to_string_lossy();
        for (list, cases) in lists.ok_or(format!("{} is no case cache", path.display()))? {
            check_list(&file, &list, &cases, &mut tally)
                .map_err(|error| format!("{file}, {list}: {error}"))?;
        }
    }
    Ok(tally)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => files.extend(files_in(&path)?),
            path => files.extend(path.extension().is_some_and(|it| it == "bin").then_some(path)),
        }
    }
    files.sort();
    Ok(files)
}

fn check_list(file: &str, list: &str, cases: &[Case], tally: &mut Tally) -> Result<()> {
    let Some(Intervals { ty, .. }) = cases.iter().find_map(|case| case.accepted.first()) else {
        tally.unbounded += cases.len();
        return Ok(());
    };
    let arguments: Vec<_> = cases[0].inputs.iter().map(|input| &input.ty).collect();
    if arguments.iter().chain([&ty]).any(|it| it.scalar == Scalar::Abstract) {
        tally.left_out += cases.len();
        return Ok(());
    }
    let inputs = cases.iter().flat_map(|case| &case.inputs).flat_map(|input| &input.words);
    let (inputs, mut results): (Vec<u32>, _) = (inputs.copied().collect(), Vec::new());
    for expression in shader::expressions(file, list, arguments.len(), ty) {
        results.extend(match file {
            "derivatives" => draw(&expression, &inputs)?,
            _ => dispatch(&expression, &inputs, &arguments, ty, cases.len())?,
        });
    }
    let (count, mut misses) = (shader::components(ty).len(), 0);
    for (index, case) in cases.iter().enumerate() {
        let mut got = results.iter().map(|words| {
            Value { ty: ty.clone(), words: words[index * count..][..count].to_vec() }.numbers()
        });
        if case.accepted.iter().any(|it| it.bounds.iter().all(Option::is_none))
            || case.accepted.is_empty()
        {
            tally.unbounded += 1;
        } else if let Some(got) = got.find(|got| !case.accepted.iter().any(|it| contains(it, got)))
        {
            misses += 1;
            if misses <= SHOWN {
                let inputs: Vec<_> = case.inputs.iter().map(Value::numbers).collect();
                let bounds: Vec<_> = case.accepted.iter().map(|it| &it.bounds).collect();
                println!("{file}, {list}: {inputs:?} gave {got:?}, outside {bounds:?}");
            }
        } else {
            tally.inside += 1;
        }
    }
    tally.outside += misses;
    Ok(())
}

fn contains(intervals: &Intervals, numbers: &[f64]) -> bool {
    let mut pairs = intervals.bounds.iter().zip(numbers);
    pairs.all(|(bounds, number)| bounds.is_none_or(|[low, high]| (low..=high).contains(number)))
}

/// The words of the results of `count` cases, at each level.
fn dispatch(
    expression: &str,
    inputs: &[u32],
    arguments: &[&Type],
    result: &Type,
    count: usize,
) -> Result<Vec<Vec<u32>>> {
    let shader =
        ComputeShader::new(expression, &shader::compute(expression, arguments, result), "main")?;
    let at_level = |simd| {
        let mut outputs = vec![0; count * shader::components(result).len()];
        let mut bindings = Bindings::default().with(0, 0, inputs).with(0, 1, &mut outputs[..]);
        Dispatcher::new(simd).dispatch(&shader, &mut bindings, [count as u32, 1, 1])?;
        Ok(outputs)
    };
    SimdLevel::available().map(at_level).collect()
}

/// The same of a derivative.
fn draw(expression: &str, inputs: &[u32]) -> Result<Vec<Vec<u32>>> {
    let (text, bindings) = (shader::render(expression), Bindings::default().with(0, 0, inputs));
    let compiled = Compiled::new(&Source::new(expression, &text, ["corner", "main"]))?;
    let shader = compiled.bind_groups(&bindings, |_| None)?;
    let pass = Pass { draws: vec![Draw::new(&shader, &[[0, 1, 2]])], ..Pass::default() };
    let width = inputs.len() as u32;
    let at_level = |simd| {
        let mut frame = Frame::with_format(width, 2, FrameFormat::Float16)?;
        Rasterizer::new(simd).try_render(&pass, &mut frame)?;
        let word =
            |x| u32::from_le_bytes(frame.color([x, 1].into()).to_array().map(|byte| byte as u8));
        Ok((1..width).step_by(2).map(word).collect())
    };
    SimdLevel::available().map(at_level).collect()
}
