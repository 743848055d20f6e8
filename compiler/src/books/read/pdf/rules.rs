//! Extracts the horizontal and vertical rules that each page draws.

use std::collections::BTreeMap;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId};
use pdf_inspector::PageRotation;
use regex::bytes::regex;

/// Per page, with its forms. Parsed content takes about 50 times this much memory.
const MAX_PAGE_BYTES: usize = 2 << 20;
const MAX_TOTAL_BYTES: usize = 128 << 20;
/// Of nested forms, and of the page tree.
const MAX_DEPTH: usize = 8;
/// In points. A thicker fill is shading.
const MAX_THICKNESS: f32 = 4.5;
/// In points. A stroke whose bounds are thicker is diagonal.
const MAX_SKEW: f32 = 0.5;

/// In points. `y` increases up the page.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub left: f32,
    pub right: f32,
    pub bottom: f32,
    pub top: f32,
}

#[derive(Clone, Copy)]
struct Point {
    x: f32,
    y: f32,
}

impl Bounds {
    const UNLIMITED: Self = Self {
        left: f32::MIN,
        right: f32::MAX,
        bottom: f32::MIN,
        top: f32::MAX,
    };
    const EMPTY: Self = Self {
        left: f32::MAX,
        right: f32::MIN,
        bottom: f32::MAX,
        top: f32::MIN,
    };

    fn from_points<'a>(points: impl IntoIterator<Item = &'a Point>) -> Self {
        let mut bounds = Self::EMPTY;
        for point in points {
            bounds.left = bounds.left.min(point.x);
            bounds.right = bounds.right.max(point.x);
            bounds.bottom = bounds.bottom.min(point.y);
            bounds.top = bounds.top.max(point.y);
        }
        bounds
    }

    pub fn get_width(self) -> f32 {
        self.right - self.left
    }

    pub fn get_height(self) -> f32 {
        self.top - self.bottom
    }

    fn get_thickness(self) -> f32 {
        self.get_width().min(self.get_height())
    }

    fn intersect(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            right: self.right.min(other.right),
            bottom: self.bottom.max(other.bottom),
            top: self.top.min(other.top),
        }
    }

    /// Converts to the coordinates of pdf-inspector, which rotates a page so that its text is upright.
    pub fn rotate(self, rotation: PageRotation) -> Self {
        let Self {
            left,
            right,
            bottom,
            top,
        } = self;
        match rotation {
            PageRotation::Upright => self,
            PageRotation::Ccw => Self {
                left: bottom,
                right: top,
                bottom: -right,
                top: -left,
            },
            PageRotation::Cw => Self {
                left: -top,
                right: -bottom,
                bottom: left,
                top: right,
            },
        }
    }
}

/// Returns the rules by page number. A page whose content exceeds a limit has none.
pub fn extract_rules(document: &Document) -> BTreeMap<u32, Vec<Bounds>> {
    let mut rules_by_page = BTreeMap::new();
    let mut remaining_bytes = MAX_TOTAL_BYTES;
    for (number, page_id) in document.get_pages() {
        let limit = MAX_PAGE_BYTES.min(remaining_bytes);
        let mut interpreter = Interpreter {
            document,
            remaining_bytes: limit,
            rules: Vec::new(),
        };
        if interpreter.interpret_page(page_id).is_some() {
            rules_by_page.insert(number, interpreter.rules);
        }
        remaining_bytes -= limit - interpreter.remaining_bytes;
    }
    rules_by_page
}

#[derive(Clone, Copy)]
struct GraphicsState {
    matrix: [f32; 6],
    clip: Bounds,
}

impl GraphicsState {
    fn transform_point(&self, x: f32, y: f32) -> Point {
        let [a, b, c, d, e, f] = self.matrix;
        Point {
            x: a * x + c * y + e,
            y: b * x + d * y + f,
        }
    }

    fn concatenate_matrix(&mut self, numbers: &[f32]) {
        let &[a, b, c, d, e, f] = numbers else {
            return;
        };
        let origin = self.transform_point(e, f);
        let [m, n, o, p, ..] = self.matrix;
        self.matrix = [
            a * m + b * o,
            a * n + b * p,
            c * m + d * o,
            c * n + d * p,
            origin.x,
            origin.y,
        ];
    }
}

/// Its subpaths. A curve is reduced to its end point.
#[derive(Default)]
struct Path(Vec<Vec<Point>>);

impl Path {
    fn add_operation(&mut self, operation: &Operation, state: &GraphicsState) {
        match (
            operation.operator.as_str(),
            &parse_numbers(&operation.operands)[..],
        ) {
            ("m", &[x, y]) => self.0.push(vec![state.transform_point(x, y)]),
            ("re", &[x, y, width, height]) => {
                let corners = [
                    (x, y),
                    (x + width, y),
                    (x + width, y + height),
                    (x, y + height),
                    (x, y),
                ];
                self.0
                    .push(corners.map(|(x, y)| state.transform_point(x, y)).to_vec());
            }
            (_, &[.., x, y]) if let Some(subpath) = self.0.last_mut() => {
                subpath.push(state.transform_point(x, y));
            }
            _ => {}
        }
    }

    fn close_subpath(&mut self) {
        if let Some(subpath) = self.0.last_mut() {
            subpath.push(subpath[0]);
        }
    }

    fn list_edges(&self) -> Vec<Bounds> {
        let segments = self.0.iter().flat_map(|subpath| subpath.windows(2));
        let mut edges: Vec<Bounds> = segments.map(Bounds::from_points).collect();
        edges.retain(|edge| edge.get_thickness() <= MAX_SKEW);
        edges
    }

    /// Word processors and browsers draw a rule as a thin fill.
    fn list_thin_subpaths(&self) -> Vec<Bounds> {
        let mut subpaths: Vec<Bounds> = self.0.iter().map(Bounds::from_points).collect();
        subpaths.retain(|bounds| bounds.get_thickness() <= MAX_THICKNESS);
        subpaths
    }
}

struct Interpreter<'a> {
    document: &'a Document,
    remaining_bytes: usize,
    rules: Vec<Bounds>,
}

impl<'a> Interpreter<'a> {
    fn interpret_page(&mut self, page_id: ObjectId) -> Option<()> {
        let mut content = Vec::new();
        for id in self.document.get_page_contents(page_id) {
            content.append(&mut self.read_stream(self.document.get_object(id).ok()?)?);
            content.push(b'\n');
        }
        let origin = self.get_origin(page_id);
        let state = GraphicsState {
            matrix: [1.0, 0.0, 0.0, 1.0, -origin.x, -origin.y],
            clip: Bounds::UNLIMITED,
        };
        let resources = self.get_inherited(page_id, b"Resources");
        self.interpret_content(&content, resources, state, 0)
    }

    /// Text positions are relative to the corner of the visible area.
    fn get_origin(&self, page_id: ObjectId) -> Point {
        let mut visible: Option<Bounds> = None;
        for key in [b"MediaBox".as_slice(), b"CropBox"] {
            if let Some(Object::Array(corners)) = self.get_inherited(page_id, key)
                && let [x, y, other_x, other_y] = parse_numbers(corners)[..]
            {
                let bounds = Bounds::from_points(&[
                    Point { x, y },
                    Point {
                        x: other_x,
                        y: other_y,
                    },
                ]);
                visible = Some(visible.unwrap_or(bounds).intersect(bounds));
            }
        }
        match visible {
            Some(bounds) => Point {
                x: bounds.left,
                y: bounds.bottom,
            },
            None => Point { x: 0.0, y: 0.0 },
        }
    }

    fn get_inherited(&self, page_id: ObjectId, key: &[u8]) -> Option<&'a Object> {
        let mut node = self.document.get_object(page_id).ok()?;
        for _ in 0..MAX_DEPTH {
            if let Some(value) = self.get_entry(node, key) {
                return Some(value);
            }
            node = self.get_entry(node, b"Parent")?;
        }
        None
    }

    fn get_entry(&self, object: &'a Object, key: &[u8]) -> Option<&'a Object> {
        let dictionary: &Dictionary = match object {
            Object::Stream(stream) => &stream.dict,
            _ => object.as_dict().ok()?,
        };
        dictionary.get_deref(key, self.document).ok()
    }

    fn read_stream(&mut self, object: &Object) -> Option<Vec<u8>> {
        // A failed read uses up the limit.
        let limit = std::mem::take(&mut self.remaining_bytes);
        let content = object
            .as_stream()
            .ok()?
            .get_plain_content_with_limit(limit)
            .ok()?;
        self.remaining_bytes = limit.checked_sub(content.len())?;
        Some(content)
    }

    fn interpret_content(
        &mut self,
        content: &[u8],
        resources: Option<&'a Object>,
        mut state: GraphicsState,
        depth: usize,
    ) -> Option<()> {
        let mut saved_states = Vec::new();
        let mut path = Path::default();
        // Text objects draw no rules, and would take most of the time to parse.
        let graphics = regex!(r"(?s-u)\bBT\b.*?\sET\b").replace_all(content, b"");
        for operation in Content::decode(&graphics).ok()?.operations {
            match operation.operator.as_str() {
                "q" => saved_states.push(state),
                "Q" => state = saved_states.pop().unwrap_or(state),
                "cm" => state.concatenate_matrix(&parse_numbers(&operation.operands)),
                "m" | "l" | "c" | "v" | "y" | "re" => path.add_operation(&operation, &state),
                "h" => path.close_subpath(),
                "W" | "W*" => {
                    let path = std::mem::take(&mut path);
                    state.clip = state
                        .clip
                        .intersect(Bounds::from_points(path.0.iter().flatten()));
                }
                "n" => path = Path::default(),
                "f" | "F" | "f*" => {
                    self.add_rules(&std::mem::take(&mut path).list_thin_subpaths(), &state)
                }
                "S" | "B" | "B*" => self.add_rules(&std::mem::take(&mut path).list_edges(), &state),
                "s" | "b" | "b*" => {
                    path.close_subpath();
                    self.add_rules(&std::mem::take(&mut path).list_edges(), &state);
                }
                "Do" if depth < MAX_DEPTH
                    && let Some(form) = self.find_form(resources, &operation) =>
                {
                    let mut form_state = state;
                    if let Some(Object::Array(matrix)) = self.get_entry(form, b"Matrix") {
                        form_state.concatenate_matrix(&parse_numbers(matrix));
                    }
                    let content = self.read_stream(form)?;
                    let resources = self.get_entry(form, b"Resources").or(resources);
                    self.interpret_content(&content, resources, form_state, depth + 1)?;
                }
                _ => {}
            }
        }
        Some(())
    }

    fn find_form(
        &self,
        resources: Option<&'a Object>,
        operation: &Operation,
    ) -> Option<&'a Object> {
        let name = operation.operands.first()?.as_name().ok()?;
        let object = self.get_entry(self.get_entry(resources?, b"XObject")?, name)?;
        let subtype = self.get_entry(object, b"Subtype")?.as_name().ok()?;
        (subtype == b"Form").then_some(object)
    }

    fn add_rules(&mut self, rules: &[Bounds], state: &GraphicsState) {
        for rule in rules {
            let visible = rule.intersect(state.clip);
            // A rule on the edge of the clip is half visible.
            if visible.get_thickness() >= -MAX_SKEW
                && (visible.get_width() + visible.get_height()).is_finite()
            {
                self.rules.push(visible);
            }
        }
    }
}

fn parse_numbers(operands: &[Object]) -> Vec<f32> {
    operands.iter().flat_map(Object::as_float).collect()
}
