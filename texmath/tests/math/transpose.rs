use texmath::lanes::{Kernel, Lanes, SimdLevel, WIDTH};

struct Transpose<const N: usize>;

impl<const N: usize> Kernel for Transpose<N> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let rows: [[f32; N]; WIDTH] = std::hint::black_box(std::array::from_fn(|row| {
            std::array::from_fn(|component| (10 * row + component) as f32)
        }));
        let columns = F::load_rows(&rows);
        for (lane, row) in rows.iter().enumerate() {
            assert_eq!(columns.map(|column| column.lane(lane)), *row);
        }
        let mut stored = [[-1.0; N]; WIDTH];
        F::store_rows(columns, &mut stored);
        assert_eq!(stored, rows);
    }
}

#[test]
fn rows_become_columns_and_back_at_every_level() {
    for level in SimdLevel::available() {
        level.run(Transpose::<1>);
        level.run(Transpose::<2>);
        level.run(Transpose::<3>);
        level.run(Transpose::<4>);
    }
}
