//! Sets of a grid's 256 layers, each in one word.
//!
//! The first 22 layers have a bit each. Each of the rest has its own five of the other ten bits, so a set that holds several
//! may seem to hold more. But no layer's bits cover another's, and so "is there any but mine?" is answered exactly.

use crate::base::bits;

/// The layers from this one on share one list in each cell.
pub(super) const FIRST_SHARED: u8 = 22;

/// The bits of each layer.
const MARKS: [u32; 256] = {
    let mut marks = [0; 256];
    let mut code = 0u32;
    let mut layer = 0;
    while layer < marks.len() {
        if layer < FIRST_SHARED as usize {
            marks[layer] = 1 << layer;
            layer += 1;
        } else if code.count_ones() == 5 {
            marks[layer] = code << FIRST_SHARED;
            layer += 1;
            code += 1;
        } else {
            code += 1;
        }
    }
    marks
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Layers(u32);

bitflags::bitflags! {
    impl Layers: u32 {
        const NONE = 0;
        const ALL = u32::MAX;
    }
}

impl Layers {
    #[inline]
    pub fn of(layer: u8) -> Layers {
        Layers(MARKS[usize::from(layer)])
    }

    /// Meets every layer that is not listed. It misses the listed ones that have a bit each, and the first of the others.
    pub fn all_but(layers: impl IntoIterator<Item = u8>) -> Layers {
        let mut left_out = Layers::NONE;
        for layer in layers {
            if layer < FIRST_SHARED || left_out.0 >> FIRST_SHARED == 0 {
                left_out |= Layers::of(layer);
            }
        }
        Layers(!left_out.0)
    }

    #[inline(always)]
    pub fn meets(self, other: Layers) -> bool {
        self.0 & other.0 != 0
    }

    /// False if it has one layer at most.
    #[inline(always)]
    pub(super) fn is_mixed(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The lists of a cell that hold them.
    #[inline(always)]
    pub(super) fn lists(self) -> impl Iterator<Item = u8> {
        let own = self.0 & ((1 << FIRST_SHARED) - 1);
        bits((own | u32::from(own != self.0) << FIRST_SHARED).into()).map(|list| list as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaving_layers_out_hides_no_other() {
        for mine in 0..=255 {
            let set = Layers::all_but([mine, 3, 200]);
            assert!(!set.meets(Layers::of(mine)) && !set.meets(Layers::of(3)));
            for other in (0..=255).filter(|other| ![mine, 3, 200].contains(other)) {
                assert!(set.meets(Layers::of(other)), "{mine} hides {other}");
            }
        }
    }
}
