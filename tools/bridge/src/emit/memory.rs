//! Loads, stores and block operations. Both CPUs trap on a misaligned access, so each is split
//! into the widest pieces that its stated alignment allows.

use super::expression::{bits_of, from_bits_of};
use super::{Emitter, int};
use crate::error::{Construct, Result};
use crate::ir::{Access, Argument, Operand, Type};

/// A copy or a fill of at most this many accesses is done in line.
const INLINE_ACCESSES: u32 = 12;

/// Somewhere in memory.
#[derive(Clone)]
struct Place {
    address: String,
    align: u32,
    volatile: bool,
}

impl Place {
    fn offset(&self, bytes: u32) -> Self {
        let align = 1 << (self.align | bytes).trailing_zeros();
        Self { address: format!("({} + {bytes})", self.address), align, volatile: self.volatile }
    }

    fn as_type(&self, ty: &str) -> String {
        format!("(*({ty} {}*){})", if self.volatile { "volatile " } else { "" }, self.address)
    }

    fn piece(&self, piece: &Piece) -> String {
        self.offset(piece.offset).as_type(&format!("u{}", piece.size * 8))
    }
}

struct Piece {
    offset: u32,
    size: u32,
}

impl<'a> Emitter<'_, 'a> {
    pub fn load(&mut self, ty: &Type, access: &Access<'a>) -> Result<String> {
        let place = self.place(ty, access)?;
        let c = self.load_from(ty, &place)?;
        Ok(if access.atomic { format!("ORDERED({c})") } else { c })
    }

    pub fn store(&mut self, value: &Operand<'a>, access: &Access<'a>) -> Result<String> {
        let (place, x) = (self.place(&value.ty, access)?, self.operand(value)?);
        let c = self.store_to(&value.ty, &x, &place)?;
        Ok(if access.atomic { format!("BARRIER; {c}BARRIER") } else { c })
    }

    fn place(&mut self, ty: &Type, access: &Access<'a>) -> Result<Place> {
        let (align, volatile) = (access.align, access.volatile || access.atomic);
        if access.atomic && self.pieces(ty.size(self.cpu), align).len() > 1 {
            return Err(Construct::Other("an atomic access that takes several instructions"));
        }
        Ok(Place { address: self.operand(&access.address)?, align, volatile })
    }

    fn load_from(&mut self, ty: &Type, place: &Place) -> Result<String> {
        let c_type = self.c_type(ty)?;
        if ty.is_aggregate() {
            // Statements, because the order of volatile reads matters.
            let mut c = String::new();
            for (i, (member, offset)) in ty.members(self.cpu).into_iter().enumerate() {
                c += &format!("whole.m{i} = {}; ", self.load_from(member, &place.offset(offset))?);
            }
            return Ok(format!("({{ {c_type} whole; {c}whole; }})"));
        }
        let bits = ty.bits()?;
        if self.is_one_access(bits, place) {
            return Ok(place.as_type(&c_type));
        }
        let stored_bits = bits.next_multiple_of(8);
        let mut c = format!("u{} sum = {}; ", int::container(bits), int::number(bits, 0));
        for piece in self.pieces(stored_bits / 8, place.align) {
            let part = int::resize(piece.size * 8, stored_bits, false, &place.piece(&piece));
            let part = int::shift("shl", stored_bits, &part, &self.position(&piece, stored_bits));
            c += &format!("sum = {}; ", int::binary("or", stored_bits, "sum", &part));
        }
        Ok(format!("({{ {c}{}; }})", from_bits_of(ty, &int::wrap(bits, "sum"))))
    }

    fn store_to(&mut self, ty: &Type, x: &str, place: &Place) -> Result<String> {
        if ty.is_aggregate() {
            let members = ty.members(self.cpu).into_iter().enumerate();
            return members
                .map(|(i, (ty, at))| self.store_to(ty, &format!("{x}.m{i}"), &place.offset(at)))
                .collect();
        }
        let bits = ty.bits()?;
        if self.is_one_access(bits, place) {
            return Ok(format!("{} = {x}; ", place.as_type(&self.c_type(ty)?)));
        }
        let (stored_bits, whole) = (bits.next_multiple_of(8), bits_of(ty, x));
        let store = |piece: &Piece| {
            let part = int::shift("lshr", stored_bits, &whole, &self.position(piece, stored_bits));
            format!(
                "{} = {}; ",
                place.piece(piece),
                int::resize(stored_bits, piece.size * 8, false, &part)
            )
        };
        Ok(self.pieces(stored_bits / 8, place.align).iter().map(store).collect())
    }

    /// `memcpy`, `memmove` or `memset`.
    pub fn block_operation(&mut self, name: &str, arguments: &[Argument<'a>]) -> Result<String> {
        let [to, from, length, volatile] = arguments else {
            return Err(Construct::Intrinsic(name.into()));
        };
        let is_fill = name == "memset";
        let pointers = if is_fill { &arguments[..1] } else { &arguments[..2] };
        let align = pointers.iter().map(|p| p.attributes.align.unwrap_or(1)).min().unwrap_or(1);
        let volatile = volatile.operand.literal() != Some(0.into());
        let to = Place { address: self.operand(&to.operand)?, align, volatile };
        let from = Place { address: self.operand(&from.operand)?, align, volatile };

        let limit = if volatile { u16::MAX.into() } else { INLINE_ACCESSES * self.widest(align) };
        let short = length.operand.literal().map(|n| n.low()).filter(|n| *n <= limit.into());
        let Some(short) = short else {
            if volatile {
                return Err(Construct::Other("a volatile copy of a large or unknown size"));
            }
            return Ok(format!(
                "rust_{name}({}, {}, {})",
                to.address,
                from.address,
                self.operand(&length.operand)?
            ));
        };
        let (mut reads, mut writes) = (String::new(), String::new());
        for (i, piece) in self.pieces(short as u32, align).iter().enumerate() {
            let value = match name {
                "memset" => format!("fill_word({})", from.address),
                "memmove" => {
                    reads += &format!("u{} t{i} = {}; ", piece.size * 8, from.piece(piece));
                    format!("t{i}")
                }
                _ => from.piece(piece),
            };
            writes += &format!("{} = {value}; ", to.piece(piece));
        }
        Ok(format!("{{ {reads}{writes}}}"))
    }

    fn is_one_access(&self, bits: u32, place: &Place) -> bool {
        matches!(bits, 8 | 16 | 32 | 64) && place.align >= (bits / 8).min(self.cpu.word_align())
    }

    fn widest(&self, align: u32) -> u32 {
        if align >= self.cpu.word_align() { 4 } else { align }
    }

    fn pieces(&self, length: u32, align: u32) -> Vec<Piece> {
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while offset < length {
            let size = self.widest(align).min(1 << (length - offset).ilog2());
            pieces.push(Piece { offset, size });
            offset += size;
        }
        pieces
    }

    /// The position of a piece's lowest bit within a value of `bits`.
    fn position(&self, piece: &Piece, bits: u32) -> String {
        let from_the_top = bits - 8 * (piece.offset + piece.size);
        if self.cpu.is_big_endian() { from_the_top } else { 8 * piece.offset }.to_string()
    }
}
