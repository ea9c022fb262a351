//! Lets tasks leave things for rows that other tasks own.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Letter<T> {
    pub row: usize,
    /// Its place in the order of sending. A stable sort would do instead, but it allocates.
    number: u32,
    pub content: T,
}

/// What one task has sent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outbox<T> {
    letters: Vec<Letter<T>>,
    /// From the first row to the last.
    span: Range<u32>,
}

impl<T> Outbox<T> {
    /// Takes what `write` sends, in place of what it had. The letters for one row keep their order.
    #[inline]
    pub fn refill(&mut self, write: impl FnOnce(&mut Self)) {
        if !self.letters.is_empty() {
            self.letters.clear();
        }
        write(self);
        self.letters
            .sort_unstable_by_key(|letter| (letter.row as u64) << 32 | u64::from(letter.number));
        if let Some((first, last)) = self.letters.first().zip(self.letters.last()) {
            self.span = first.row as u32..last.row as u32 + 1;
        }
    }

    #[inline]
    pub fn send(&mut self, row: usize, content: T) {
        self.letters.push(Letter {
            row,
            number: self.letters.len() as u32,
            content,
        });
    }

    fn for_rows(&self, rows: &Range<usize>) -> &[Letter<T>] {
        let before = |end: usize| self.letters.partition_point(|letter| letter.row < end);
        &self.letters[before(rows.start)..before(rows.end)]
    }
}

/// The outboxes of all tasks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mail<T> {
    outboxes: Vec<Outbox<T>>,
    /// Those that hold anything, with their spans. Most readers need look no further.
    senders: Vec<(Range<u32>, u32)>,
}

impl<T: Default> Mail<T> {
    /// Has `write` refill each of this many outboxes. What was sent before is gone.
    pub fn send_from(&mut self, tasks: usize, write: impl FnOnce(&mut [Outbox<T>])) {
        self.outboxes
            .resize_with(tasks.max(self.outboxes.len()), Outbox::default);
        let outboxes = &mut self.outboxes[..tasks];
        write(outboxes);
        let senders = outboxes.iter().zip(0..);
        let senders = senders.filter(|(outbox, _)| !outbox.letters.is_empty());
        self.senders.clear();
        self.senders
            .extend(senders.map(|(outbox, index)| (outbox.span.clone(), index)));
    }

    /// All that is for these rows, in order of sender.
    #[inline]
    pub fn collect(&self, rows: &Range<usize>) -> impl Iterator<Item = &Letter<T>> {
        let meets =
            |span: &Range<u32>| (rows.start < span.end as usize) & (rows.end > span.start as usize);
        let senders = self.senders.iter().filter(move |(span, _)| meets(span));
        senders.flat_map(|&(_, index)| self.outboxes[index as usize].for_rows(rows))
    }
}
