//! FIT, GPX and TCX.

mod fit;
mod fit_encoder;
mod gpx;
mod mutations;
mod tcx;
