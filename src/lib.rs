//! Counts every optimisation decision of a compiler by its exact reason.
