//! The balls' columns and the solver's notes side by side, for the code that goes through both.

use std::ops::{Deref, DerefMut, Range};

use super::columns::Notes;
use crate::base::columns::Column;
use crate::base::split::Split;
use crate::model::Model;
use crate::model::balls::Columns;

pub(crate) const COLUMN_COUNT: usize = size_of::<Noted<u8>>();

/// It stands in for its `balls`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Noted<C = Column> {
    pub balls: Columns<C>,
    pub notes: Notes<C>,
}

impl<C> Deref for Noted<C> {
    type Target = Columns<C>;

    #[inline(always)]
    fn deref(&self) -> &Columns<C> {
        &self.balls
    }
}

impl<C> DerefMut for Noted<C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Columns<C> {
        &mut self.balls
    }
}

impl<C> Noted<C> {
    /// The balls' first.
    pub fn into_array(self) -> [C; COLUMN_COUNT] {
        let mut all = self.balls.into_iter().chain(self.notes.into_iter());
        std::array::from_fn(|_| all.next().expect("there are as many as were counted"))
    }
}

impl Noted<bool> {
    /// Which columns are.
    pub fn optional() -> Self {
        Self {
            balls: Columns::default().map(|(), is_optional| is_optional),
            notes: Notes::default().map(|(), is_optional| is_optional),
        }
    }
}

impl Noted {
    #[cfg(test)]
    pub fn get(&self, row: usize) -> Noted<f32> {
        Noted {
            balls: self.balls.get(row),
            notes: self.notes.get(row),
        }
    }
}

impl Noted<f32> {
    /// The reverse of [`Self::into_array`].
    pub fn from_array(values: [f32; COLUMN_COUNT]) -> Self {
        let mut values = values.into_iter();
        let mut next = |_: f32, _| values.next().unwrap_or_default();
        Self {
            balls: Columns::default().map(&mut next),
            notes: Notes::default().map(next),
        }
    }
}

impl<'a> Noted<&'a [f32]> {
    pub fn of(model: &'a Model, notes: &'a Notes) -> Self {
        Self {
            balls: model.balls.columns.view(),
            notes: notes.view(),
        }
    }
}

impl<'a> Noted<&'a mut [f32]> {
    pub fn new(balls: Columns<&'a mut [f32]>, notes: &'a mut Notes) -> Self {
        Self {
            balls,
            notes: notes.view_mut(),
        }
    }

    pub fn view_mut(&mut self) -> Noted<&mut [f32]> {
        Noted {
            balls: self.balls.view_mut(),
            notes: self.notes.view_mut(),
        }
    }

    /// As [`Columns::cut_to`].
    #[inline(always)]
    pub fn cut_mut(&mut self) -> Noted<&mut [f32]> {
        Noted {
            notes: self.notes.cut_mut_to(self.balls.len()),
            balls: self.balls.cut_mut(),
        }
    }
}

impl<C: Deref<Target = [f32]>> Noted<C> {
    pub fn slice(&self, rows: Range<usize>) -> Noted<&[f32]> {
        Noted {
            balls: self.balls.slice(rows.clone()),
            notes: self.notes.slice(rows),
        }
    }

    /// As [`Columns::cut_to`].
    #[inline(always)]
    pub fn cut(&self) -> Noted<&[f32]> {
        Noted {
            balls: self.balls.cut(),
            notes: self.notes.cut_to(self.balls.len()),
        }
    }
}

impl Split for Noted<&mut [f32]> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take_front(&mut self, count: usize) -> Self {
        Self {
            balls: self.balls.take_front(count),
            notes: self.notes.take_front(count),
        }
    }
}
