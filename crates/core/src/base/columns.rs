//! Structures of arrays: tables with a named column for each number, and views of some of their rows.

use std::ops::{Deref, DerefMut, Range};

use aligned_vec::{AVec, ConstAlign};

use super::wide::BLOCK;

/// Starts on a cache line, so that no vector straddles two.
#[derive(Clone, Debug)]
pub(crate) struct Column(AVec<f32, ConstAlign<64>>);

impl Default for Column {
    fn default() -> Self {
        Self(AVec::new(64))
    }
}

impl Column {
    pub fn resize(&mut self, len: usize) {
        if len > self.0.capacity() {
            // Each sort pads the rows a little differently, and a column that moves for that leaves a hole in the heap.
            self.0.reserve(len + len / 16 - self.0.len());
        }
        self.0.resize(len, 0.0);
    }

    /// The first row of each block that has any bit set.
    pub fn blocks_with_values(&self) -> impl Iterator<Item = usize> {
        let has_value = |block: &[f32]| block.iter().fold(0, |bits, it| bits | it.to_bits()) != 0;
        let (blocks, rest) = self.as_chunks::<BLOCK>();
        let filled = blocks.iter().map(move |block| has_value(block));
        let filled = filled.chain([has_value(rest)]).enumerate();
        filled.filter_map(|(block, is_filled)| is_filled.then_some(block * BLOCK))
    }

    pub fn push(&mut self, value: f32) {
        self.0.push(value);
    }

    /// Makes it this many zeros.
    pub fn reset(&mut self, len: usize) {
        self.0.clear();
        self.resize(len);
    }
}

impl Deref for Column {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl AsRef<[f32]> for Column {
    #[inline(always)]
    fn as_ref(&self) -> &[f32] {
        self
    }
}

impl DerefMut for Column {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

/// These rows of a column, or none if it is not in use.
#[inline(always)]
pub(crate) fn in_use(rows: Range<usize>, column: &[f32], optional: bool) -> Range<usize> {
    if optional && column.is_empty() {
        0..0
    } else {
        rows
    }
}

/// Declares a table, and all that has to visit each of its fields. It has one `C` for each: a column, a part of one, or a
/// single value. An optional column is empty in a world that has no use for it.
macro_rules! table {
    (
        $(#[$doc:meta])* $table:ident
        vectors { $($(#[$vector_doc:meta])* $vector:ident,)* }
        numbers { $($(#[$number_doc:meta])* $number:ident,)* }
        optional { $($(#[$optional_doc:meta])* $optional:ident,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $table<C = $crate::base::columns::Column> {
            $($(#[$vector_doc])* pub $vector: [C; 2],)*
            $($(#[$number_doc])* pub $number: C,)*
            $($(#[$optional_doc])* pub $optional: C,)*
        }

        impl<C> $table<C> {
            pub fn into_iter(self) -> impl Iterator<Item = C> {
                let vectors = std::iter::empty()$(.chain(self.$vector))*;
                vectors.chain([$(self.$number,)* $(self.$optional,)*])
            }

            /// `change` is also told whether the column is optional.
            #[inline(always)]
            pub fn map<D>(self, mut change: impl FnMut(C, bool) -> D) -> $table<D> {
                $table {
                    $($vector: { let [x, y] = self.$vector; [change(x, false), change(y, false)] },)*
                    $($number: change(self.$number, false),)*
                    $($optional: change(self.$optional, true),)*
                }
            }

            #[inline(always)]
            pub fn zip<D>(self, other: $table<D>) -> $table<(C, D)> {
                $table {
                    $($vector: { let ([x, y], [u, v]) = (self.$vector, other.$vector); [(x, u), (y, v)] },)*
                    $($number: (self.$number, other.$number),)*
                    $($optional: (self.$optional, other.$optional),)*
                }
            }

            #[inline(always)]
            pub fn each_ref(&self) -> $table<&C> {
                $table {
                    $($vector: self.$vector.each_ref(),)*
                    $($number: &self.$number,)*
                    $($optional: &self.$optional,)*
                }
            }

            #[inline(always)]
            pub fn each_mut(&mut self) -> $table<&mut C> {
                $table {
                    $($vector: self.$vector.each_mut(),)*
                    $($number: &mut self.$number,)*
                    $($optional: &mut self.$optional,)*
                }
            }
        }

        impl<C: std::ops::Deref<Target = [f32]>> $table<C> {
            pub fn view(&self) -> $table<&[f32]> {
                self.each_ref().map(|column, _| &**column)
            }

            pub fn slice(&self, rows: std::ops::Range<usize>) -> $table<&[f32]> {
                self.each_ref().map(|column, optional| {
                    &column[$crate::base::columns::in_use(rows.clone(), column, optional)]
                })
            }

            /// A view that a loop can keep in registers, and whose bounds it need check only once, as the lengths are
            /// plainly equal.
            #[inline(always)]
            pub fn cut_to(&self, len: usize) -> $table<&[f32]> {
                self.each_ref().map(
                    #[inline(always)]
                    |column, optional| if optional { &**column } else { &column[..len] },
                )
            }
        }

        impl<C: std::ops::DerefMut<Target = [f32]>> $table<C> {
            pub fn view_mut(&mut self) -> $table<&mut [f32]> {
                self.each_mut().map(|column, _| &mut **column)
            }

            /// As [`Self::cut_to`].
            #[inline(always)]
            pub fn cut_mut_to(&mut self, len: usize) -> $table<&mut [f32]> {
                self.each_mut().map(
                    #[inline(always)]
                    |column, optional| if optional { &mut **column } else { &mut column[..len] },
                )
            }
        }

        impl $table {
            /// What a column lacks reads as zero.
            pub fn get(&self, row: usize) -> $table<f32> {
                self.each_ref().map(|column, _| column.get(row).copied().unwrap_or(0.0))
            }

            pub fn set(&mut self, row: usize, values: $table<f32>) {
                self.each_mut().zip(values).map(|(column, value), _| {
                    if let Some(place) = column.get_mut(row) {
                        *place = value;
                    }
                });
            }

            /// New rows are zeros.
            pub fn resize(&mut self, len: usize) {
                self.each_mut().map(|column, optional| {
                    if !optional || !column.is_empty() {
                        column.resize(len);
                    }
                });
            }
        }

        impl $crate::base::split::Split for $table<&mut [f32]> {
            // WebAssembly has to stay small.
            #[cfg_attr(not(target_family = "wasm"), inline(always))]
            fn take_front(&mut self, count: usize) -> Self {
                self.each_mut().map(
                    #[inline(always)]
                    |column, optional| match optional && column.is_empty() {
                        true => &mut [],
                        false => $crate::base::split::Split::take_front(column, count),
                    },
                )
            }
        }
    };
}

pub(crate) use table;
