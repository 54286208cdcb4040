//! Refusing an expression that is so long that naga, which recurses for each operator, would overflow the stack.
//! The text must have no comments.

pub const MAX_OPERATORS: usize = 1000;
/// Up to this many fit in any thread's stack, even where naga is not optimised.
const SHALLOW: usize = 32;
const STACK_BYTES: usize = 256 << 20;

/// Runs `parse` on a stack that is deep enough for `text`.
pub fn with_stack_for<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> T {
    if too_deep(text, SHALLOW).is_none() {
        return parse();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, parse);
        thread
            .expect("threads can be started")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The line of the first expression with more than `limit` operators one inside another, if there is any.
pub fn too_deep(text: &str, limit: usize) -> Option<usize> {
    // The operators so far at each level of brackets. A run of signs counts once.
    let (mut levels, mut total, mut last) = (vec![0], 0, b' ');
    for (index, line) in text.lines().enumerate() {
        for byte in line.bytes() {
            let is_sign = |byte| b"+-*/%&|^<>.[".contains(&byte);
            let added = usize::from(is_sign(byte) && !is_sign(last));
            (last, total) = (byte, total + added);
            *levels.last_mut()? += added;
            match byte {
                b';' | b'{' | b'}' => (levels, total) = (vec![0], 0),
                b',' => total -= std::mem::take(levels.last_mut()?),
                b'(' | b'[' => levels.push(0),
                b')' | b']' if levels.len() > 1 => total -= levels.pop()?,
                _ => {}
            }
            if total > limit {
                return Some(index + 1);
            }
        }
    }
    None
}
