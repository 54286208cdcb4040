//! Refusing an expression that is so long that naga, which recurses for each operator, would overflow the stack.

pub const MAX_OPERATORS: usize = 1000;

/// The line of the first expression with more than [`MAX_OPERATORS`] one inside another, if there is any.
pub fn too_deep(text: &str) -> Option<usize> {
    // The operators so far at each level of brackets. A run of signs counts once.
    let (mut levels, mut total, mut last) = (vec![0], 0, b' ');
    for (index, line) in text.lines().enumerate() {
        for byte in line.split("//").next().unwrap_or_default().bytes() {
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
            if total > MAX_OPERATORS {
                return Some(index + 1);
            }
        }
    }
    None
}
