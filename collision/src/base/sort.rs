//! Sorting that is kept small in WebAssembly, where each copy of the standard sort adds 2 kB to the download.

use std::cmp::Ordering;

/// For a list that is short or seldom sorted. Items that compare equal must be alike, so that platforms agree.
#[inline]
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if cfg!(target_family = "wasm") {
        shellsort(items, |a, b| compare(a, b).is_lt());
    } else {
        items.sort_unstable_by(compare);
    }
}

#[inline]
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// The same for a list that is sorted in every frame. A short one is sorted with no branches, by counting the lower keys.
#[inline]
pub(crate) fn sort_by_number<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64) {
    const FEW: usize = 24;
    if cfg!(target_family = "wasm") || items.len() > FEW {
        return sort_by_key(items, key);
    } else if items.len() < 2 {
        return;
    }
    let (mut keys, mut unsorted, mut ties) = ([u64::MAX; FEW], [items[0]; FEW], [0u8; FEW]);
    for (index, item) in items.iter().enumerate() {
        (keys[index], unsorted[index]) = (key(item), *item);
    }
    let fours = &keys.as_chunks::<4>().0[..items.len().div_ceil(4)];
    for index in 0..items.len() {
        let lower_in = |four: &[u64; 4]| four.iter().filter(|&&other| other < keys[index]).count();
        let lower: usize = fours.iter().map(lower_in).sum();
        items[lower + usize::from(ties[lower])] = unsorted[index];
        ties[lower] += 1;
    }
}

/// Each gap is about four ninths of the last (Tokuda), and odd.
#[inline(never)]
fn shellsort<T>(items: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    let mut gap = if items.is_sorted_by(|a, b| !is_less(b, a)) { 0 } else { items.len() };
    while gap > 1 {
        gap = (gap / 9 * 4) | 1;
        for mut index in gap..items.len() {
            while index >= gap && is_less(&items[index], &items[index - gap]) {
                items.swap(index, index - gap);
                index -= gap;
            }
        }
    }
}

#[test]
fn shellsort_agrees_with_the_standard_sort() {
    for (count, spread) in (0..70u32).flat_map(|count| [3, 1000].map(|spread| (count, spread))) {
        let mut items: Vec<_> = (0..count).map(|i| (i + count).wrapping_mul(0x9e37_79b9) % spread).collect();
        let mut expected = items.clone();
        expected.sort_unstable();
        shellsort(&mut items, u32::lt);
        assert_eq!(items, expected);
    }
}

#[test]
fn shellsort_makes_few_comparisons_in_any_usual_order() {
    let orders: [fn(u32) -> u32; 5] =
        [|i| !i, |i| i.wrapping_mul(0x9e37_79b9), |i| i % 2 * 1_000_000 + i, |i| i.reverse_bits(), |i| i % 81];
    for (order, count) in orders.into_iter().flat_map(|order| [1000, 6561, 65_536].map(|count| (order, count))) {
        let (mut items, made): (Vec<_>, _) = ((0..count).map(order).collect(), std::cell::Cell::new(0));
        shellsort(&mut items, |a, b| {
            made.set(made.get() + 1);
            a < b
        });
        assert!(items.is_sorted() && made.get() < 3 * count * count.ilog2(), "{made:?} for {count}");
    }
}

#[test]
fn sorting_by_number_keeps_every_item_of_a_tie() {
    for (count, spread) in (0..40u32).flat_map(|count| [3, 1000].map(|spread| (count, spread))) {
        let key = |item: &u32| u64::MAX - u64::from((item + count).wrapping_mul(0x9e37_79b9) % spread);
        let mut items: Vec<_> = (0..count).collect();
        sort_by_number(&mut items, key);
        assert!(items.is_sorted_by_key(key));
        items.sort_unstable();
        assert!(items.into_iter().eq(0..count));
    }
}
