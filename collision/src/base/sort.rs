//! Sorting that is kept small in WebAssembly, where each copy of the standard sort adds 2 kB to the download.

use std::cmp::Ordering;

/// For a list that is short or seldom sorted. Items that compare equal must be alike, so that platforms agree.
#[inline]
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if cfg!(target_family = "wasm") {
        heapsort(items, |a, b| compare(a, b).is_lt());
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

#[inline(never)]
fn heapsort<T>(items: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    if items.is_sorted_by(|a, b| !is_less(b, a)) {
        return;
    }
    // The first rounds build the heap, and the rest each take its top.
    for round in (0..items.len() + items.len() / 2).rev() {
        let (mut parent, end) = (round.saturating_sub(items.len()), round.min(items.len()));
        if end < items.len() {
            items.swap(0, end);
        }
        while let Some(child) = (2 * parent + 1..end.min(2 * parent + 3))
            .reduce(|left, right| if is_less(&items[left], &items[right]) { right } else { left })
            .filter(|&child| is_less(&items[parent], &items[child]))
        {
            items.swap(parent, child);
            parent = child;
        }
    }
}

#[test]
fn heapsort_agrees_with_the_standard_sort() {
    for (count, spread) in (0..70u32).flat_map(|count| [3, 1000].map(|spread| (count, spread))) {
        let mut items: Vec<_> = (0..count).map(|i| (i + count).wrapping_mul(0x9e37_79b9) % spread).collect();
        let mut expected = items.clone();
        expected.sort_unstable();
        heapsort(&mut items, u32::lt);
        assert_eq!(items, expected);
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
