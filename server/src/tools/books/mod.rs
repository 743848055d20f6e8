//! The tools and resources that search and read books.

mod arguments;
mod entries;
mod read_training_book;
mod resources;
mod search_training_books;

use dropbag_pack::PackError;
use dropbag_pack::books::records::BOOKS;

use self::read_training_book::read_training_book;
use self::search_training_books::search_training_books;
use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::Catalog;

const SEARCH_DESCRIPTION: &str = "Search the athlete's training books by keyword. Gives the best passages first, \
    each with its book, section and page to cite. Books use technical terms, so add two or three `rephrasings` in them.";
const READ_DESCRIPTION: &str = "Read a book's contents, a section, or the text around a passage. With no arguments, \
    gives the contents or the list of books.";

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    if !store.pack.has_section(BOOKS.0) {
        return Ok(());
    }
    catalog.tools.extend([
        Tool::new(
            "search_training_books",
            SEARCH_DESCRIPTION,
            search_training_books,
        )
        .with_positional("query"),
        Tool::new("read_training_book", READ_DESCRIPTION, read_training_book)
            .with_positional("section"),
    ]);
    catalog
        .resources
        .extend([resources::CONTENTS, resources::SECTION]);
    Ok(())
}
