//! Revises the role that each heading implies, by the other columns and the manifest.

use super::declared::{MANIFEST_ROLES, find_mapped_column, list_weekday_columns};
use super::sizes::{SizeColumn, choose_size_column};
use super::{Column, Columns};
use crate::plan::spreadsheet::headings::{
    find_heading_sport, is_boolean, is_mostly, is_supplement_heading,
};
use crate::plan::spreadsheet::roles::{Role, find_size_role, rank_heading};
use crate::plan::workout::parse_cell_totals;
use crate::sheet::{FileSettings, Line};
use itertools::Itertools;
use std::cmp::Reverse;

impl Columns<'_> {
    pub(super) fn refine_roles(&mut self, header: &Line, settings: &FileSettings) {
        self.ignore_ordinal_titles();
        self.resolve_single_session();
        self.resolve_session_descriptions();
        self.resolve_session_sizes();
        self.apply_settings(header, settings);
        self.resolve_size_duplicates();
        self.resolve_duplicates();
        self.assign_unrecognised_columns();
    }

    /// "Session" may only number the rows.
    fn ignore_ordinal_titles(&mut self) {
        for column in &mut self.list {
            if column.role == Some(Role::Title) && column.is_ordinal() {
                column.role = Some(Role::Ordinal);
            }
        }
    }

    /// A lone "Run (km)" is the distance of the row's workout, and not a second workout.
    fn resolve_single_session(&mut self) {
        let sessions = self.iter_indices(Role::Session).collect_vec();
        if let [index] = sessions[..]
            && self.has_any(&[Role::Title, Role::Category, Role::Sport])
            && !is_supplement_heading(self.list[index].heading)
            && let Some(role) = find_size_role(self.list[index].heading)
        {
            self.list[index].role = Some(role);
        }
    }

    /// In "Run, Run details, Gym, Gym details", each description belongs to the session before it.
    fn resolve_session_descriptions(&mut self) {
        for index in self.iter_indices(Role::Session).collect_vec() {
            let session_heading = self.list[index].heading;
            let sport = find_heading_sport(session_heading);
            let mut later_columns = self.list[index + 1..].iter_mut();
            if let Some(next) = later_columns.find(|column| column.role.is_some())
                && next.role == Some(Role::Description)
                && (next.heading.starts_with(session_heading)
                    || (sport.is_some() && find_heading_sport(next.heading) == sport))
            {
                next.role = Some(Role::SessionDescription);
            }
        }
    }

    /// In "AM, km, PM, km", each distance belongs to the session before it.
    fn resolve_session_sizes(&mut self) {
        let mut indices = Vec::new();
        let mut sized_session_count = 0;
        for session_index in self.iter_indices(Role::Session) {
            let later_columns = self.list[session_index + 1..].iter();
            let size_count = later_columns
                .take_while(|column| matches!(column.role, Some(Role::Distance | Role::Duration)))
                .count();
            indices.extend((1..=size_count).map(|offset| session_index + offset));
            sized_session_count += usize::from(size_count > 0);
        }
        if sized_session_count > 1 {
            for index in indices {
                self.list[index].role = Some(Role::SessionSize);
            }
        }
    }

    fn apply_settings(&mut self, header: &Line, settings: &FileSettings) {
        for (key, mut role) in MANIFEST_ROLES {
            let Some(index) = find_mapped_column(header, key, settings) else {
                continue;
            };
            if role == Role::Weekday && self.list[index].is_numeric() {
                role = Role::DayNumber;
            }
            for column in &mut self.list {
                column.role.take_if(|other| *other == role);
            }
            self.list[index].role = Some(role);
        }
        for (index, _) in list_weekday_columns(header, settings) {
            self.list[index].role = Some(Role::Session);
        }
    }

    fn resolve_size_duplicates(&mut self) {
        for role in [Role::Distance, Role::Duration] {
            let indices = self.iter_indices(role).collect_vec();
            let candidates = indices.iter().map(|&index| SizeColumn {
                index,
                heading: self.list[index].heading,
                sample: &self.list[index].sample,
            });
            let chosen_index = choose_size_column(&candidates.collect_vec());
            if chosen_index.is_none() && !indices.is_empty() {
                let headings = indices.iter().map(|&index| self.list[index].heading);
                self.conflicts.push((role, headings.collect()));
            }
            for index in indices {
                self.list[index]
                    .role
                    .take_if(|_| Some(index) != chosen_index);
            }
        }
    }

    /// The best column of each role keeps it. Other columns of text move down the list of roles.
    fn resolve_duplicates(&mut self) {
        let successors = [
            (Role::Sport, Some(Role::Category)),
            (Role::Title, Some(Role::Category)),
            (Role::Category, Some(Role::Description)),
            (Role::Date, None),
            (Role::Week, None),
            (Role::Weekday, None),
            (Role::DayNumber, None),
        ];
        for (role, successor) in successors {
            let indices = self.iter_indices(role).collect_vec();
            let best_index = indices.iter().copied().max_by_key(|&index| {
                let column = &self.list[index];
                let is_title = role == Role::Title;
                (
                    is_title && !column.is_numeric(),
                    column.is_mostly_filled && is_title,
                    rank_heading(column.heading, role),
                    is_title.then(|| column.count_distinct_cells()),
                    Reverse(index),
                )
            });
            for index in indices {
                if Some(index) != best_index {
                    let column = &mut self.list[index];
                    column.role = successor.filter(|_| !column.is_numeric());
                }
            }
        }
    }

    /// Unknown headings, as in other languages, give way to what the cells hold.
    fn assign_unrecognised_columns(&mut self) {
        let size_roles = [Role::Distance, Role::Duration];
        if let Some(unit_index) = self.find(Role::Unit)
            && !self.has_any(&size_roles)
            && let Some(column) = self.list[..unit_index].last_mut()
            && column.is_numeric()
        {
            column.role = Some(Role::Distance);
        }
        if self.has_any(&[Role::Title, Role::Session, Role::Category, Role::Sport]) {
            self.assign_columns_of_sizes();
        }
        let has_main_session = self
            .iter_indices(Role::Session)
            .any(|index| !is_supplement_heading(self.list[index].heading));
        if has_main_session || self.has_any(&[Role::Title, Role::Category]) {
            return;
        }
        // Of "Description" and "Steps", the first names the workout.
        let descriptions = self.iter_indices(Role::Description).collect_vec();
        if let [first, _, ..] = descriptions[..] {
            self.list[first].role = Some(Role::Title);
            return;
        }
        let is_text = |cell: &str| cell.contains(char::is_alphabetic) && !is_boolean(cell);
        let candidates = self.list.iter_mut().filter(|column| {
            let is_free = column.is_unrecognised() || column.role == Some(Role::Exercise);
            is_free && is_mostly(&column.sample, is_text)
        });
        if let Some(column) = candidates
            .rev()
            .max_by_key(|column| (column.is_mostly_filled, column.count_distinct_cells()))
        {
            column.role = Some(Role::Title);
        }
    }

    /// Under "Target" or "Volume", cells such as "8 km" and "60 min" name their own units.
    fn assign_columns_of_sizes(&mut self) {
        let has_size = |column: &Column| {
            if column.heading.is_empty() && column.could_be_distances() {
                return true;
            }
            // The same cell in each row is the goal of the plan.
            column.count_distinct_cells() > 1 && is_mostly(&column.sample, is_size_with_unit)
        };
        if !self.has_any(&[Role::Distance, Role::Duration])
            && let Some(column) = self
                .list
                .iter_mut()
                .find(|column| column.is_unrecognised() && has_size(column))
        {
            column.role = Some(Role::Distance);
        }
    }
}

fn is_size_with_unit(cell: &str) -> bool {
    cell.starts_with(char::is_numeric)
        && cell.contains(char::is_alphabetic)
        && !parse_cell_totals(cell, None, None).is_empty()
}
