//! Bit patterns of constants.

const LIMBS: usize = 8;

/// An integer of up to 256 bits, least significant limb first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Literal(pub [u32; LIMBS]);

impl Literal {
    pub const MAX_BITS: u32 = 32 * LIMBS as u32;
    pub const ONES: Self = Self([!0; LIMBS]);

    /// Parses a decimal number to two's complement.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let mut number = Self::default();
        for digit in digits.chars() {
            number = number.multiply_add(10, digit.to_digit(10)?);
        }
        let is_negative = digits.len() < text.len();
        (!digits.is_empty())
            .then(|| if is_negative { (!number).multiply_add(1, 1) } else { number })
    }

    fn multiply_add(self, factor: u64, addend: u32) -> Self {
        let mut carry = u64::from(addend);
        Self(self.0.map(|limb| {
            let sum = u64::from(limb) * factor + carry;
            carry = sum >> 32;
            sum as u32
        }))
    }

    /// Keeps the low `bits`.
    pub fn truncate(self, bits: u32) -> Self {
        Self(std::array::from_fn(|i| {
            let kept = bits.saturating_sub(32 * i as u32).min(32);
            self.0[i] & ((1u64 << kept) - 1) as u32
        }))
    }

    /// The largest signed number of a width. Its complement is the smallest.
    pub fn signed_max(bits: u32) -> Self {
        Self::ONES.truncate(bits - 1)
    }

    pub fn low(self) -> u64 {
        u64::from(self.0[1]) << 32 | u64::from(self.0[0])
    }

    /// The low 64 bits of a number of `bits`, sign-extended.
    pub fn signed(self, bits: u32) -> i64 {
        let spare = 64u32.saturating_sub(bits);
        (self.low() << spare) as i64 >> spare
    }

    pub fn to_le_bytes(self) -> Vec<u8> {
        self.0.iter().flat_map(|limb| limb.to_le_bytes()).collect()
    }
}

impl From<u64> for Literal {
    fn from(n: u64) -> Self {
        let mut limbs = [0; LIMBS];
        (limbs[0], limbs[1]) = (n as u32, (n >> 32) as u32);
        Self(limbs)
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|limb| !limb))
    }
}
