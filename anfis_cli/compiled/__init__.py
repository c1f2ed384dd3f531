"""What compiled loops share: their cache, their options, and SIMD vectors."""
