// Every source has this already, from spirula/prelude.h.
