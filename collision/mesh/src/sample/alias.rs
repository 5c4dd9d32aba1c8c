//! Weighted choice in constant time, by Vose's alias method.

/// Columns of equal weight, each split between its own item and one other.
#[derive(Debug)]
pub struct AliasTable<T> {
    items: Vec<T>,
    /// The share that the column's own item keeps, and the item that takes the rest.
    columns: Vec<(f32, u32)>,
}

impl<T> AliasTable<T> {
    /// Drops the items that weigh nothing. `None` if that is all of them.
    pub fn new(mut items: Vec<T>, weight: impl Fn(&T) -> f64) -> Option<Self> {
        items.retain(|item| weight(item) > 0.0);
        let mean = items.iter().map(&weight).sum::<f64>() / items.len() as f64;
        let mut heights: Vec<f64> = items.iter().map(|item| weight(item) / mean).collect();
        let mut columns: Vec<(f32, u32)> = (0..items.len() as u32).map(|item| (1.0, item)).collect();
        let (mut short, mut tall): (Vec<_>, Vec<_>) = (0..items.len()).partition(|&item| heights[item] < 1.0);
        while let (Some(filled), Some(&donor)) = (short.pop(), tall.last()) {
            columns[filled] = (heights[filled] as f32, donor as u32);
            heights[donor] -= 1.0 - heights[filled];
            if heights[donor] < 1.0 {
                short.extend(tall.pop());
            }
        }
        (!items.is_empty()).then_some(Self { items, columns })
    }

    /// Both numbers are uniform from 0 to 1.
    pub fn pick(&self, column: f64, coin: f32) -> &T {
        let column = ((column * self.items.len() as f64) as usize).min(self.items.len() - 1);
        let (own_share, other) = self.columns[column];
        &self.items[if coin < own_share { column } else { other as usize }]
    }
}
