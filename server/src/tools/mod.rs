//! Tools parse a request, call the domain layer, and format and paginate the response.

pub mod activities;
pub mod analysis;
pub mod athlete;
pub mod books;
pub mod contents;
mod date_arguments;
pub mod places;
pub mod plan;
pub mod prep;
pub mod races;
pub mod rides;
pub mod tables;
pub mod weather;
pub mod wellness;

use dropbag_pack::PackError;

use crate::store::Store;
use crate::tool::catalog::Catalog;

/// Registers the tools, prompts and resources for which `store` has data. Clients list them in this order.
pub fn build_catalog(store: &Store) -> Result<Catalog, PackError> {
    let mut catalog = Catalog::default();
    plan::register(store, &mut catalog)?;
    books::register(store, &mut catalog)?;
    activities::register(store, &mut catalog)?;
    wellness::register(store, &mut catalog)?;
    analysis::register(store, &mut catalog)?;
    athlete::register(store, &mut catalog)?;
    races::register(store, &mut catalog)?;
    weather::register(store, &mut catalog)?;
    prep::register(store, &mut catalog)?;
    rides::register(store, &mut catalog)?;
    tables::register(store, &mut catalog)?;
    contents::register(store, &mut catalog)?;
    catalog.remove_shadowed_tools();
    Ok(catalog)
}
