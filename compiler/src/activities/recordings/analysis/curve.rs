//! A piecewise-linear function, and windows that slide along it.

#[derive(Debug, Clone, Copy, Default)]
pub struct CurvePoint {
    pub x: f64,
    pub y: f64,
}

/// The values of a curve at the two ends of a range of x.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub start_y: f64,
    pub end_y: f64,
}

impl Window {
    pub fn get_rise(self) -> f64 {
        self.end_y - self.start_y
    }
}

/// Its points are in order of x. Consecutive points may share an x.
#[derive(Debug, Default)]
pub struct Curve {
    points: Vec<CurvePoint>,
}

impl Curve {
    pub fn with_capacity(point_count: usize) -> Self {
        Self {
            points: Vec::with_capacity(point_count),
        }
    }

    pub fn push(&mut self, x: f64, y: f64) {
        self.points.push(CurvePoint { x, y });
    }

    pub fn get_points(&self) -> &[CurvePoint] {
        &self.points
    }

    pub fn get_end(&self) -> CurvePoint {
        self.points.last().copied().unwrap_or_default()
    }

    /// Returns the y at which the curve first reaches `x`. Beyond an end, returns that end's y.
    pub fn get_y(&self, x: f64) -> f64 {
        let index = self.points.partition_point(|point| point.x < x);
        if index == self.points.len() {
            return self.get_end().y;
        }
        if index == 0 {
            return self.points[0].y;
        }
        interpolate(self.points[index - 1], self.points[index], x)
    }

    /// Returns the window of `width` with the highest `score`. The extreme rise of a
    /// piecewise-linear function is in a window that starts or ends at one of its points.
    pub fn find_best_window(&self, width: f64, score: impl Fn(Window) -> f64) -> Option<Window> {
        let mut best_window = None;
        let mut best_score = f64::NEG_INFINITY;
        let mut visit = |_: usize, window: Window| {
            let window_score = score(window);
            if window_score > best_score {
                best_score = window_score;
                best_window = Some(window);
            }
        };
        self.visit_windows_by_end(width, &mut visit);
        self.visit_windows_by_start(width, &mut visit);
        best_window
    }

    /// Visits each window of `width` that ends at a point, with that point's index.
    pub fn visit_windows_by_end(&self, width: f64, mut visit: impl FnMut(usize, Window)) {
        let points = &self.points[..];
        let mut start_index = 0;
        for (end_index, end) in points.iter().enumerate() {
            let start_x = end.x - width;
            if start_x < points[0].x {
                continue;
            }
            while start_index + 1 < end_index && points[start_index + 1].x <= start_x {
                start_index += 1;
            }
            let start_y = interpolate(points[start_index], points[start_index + 1], start_x);
            visit(
                end_index,
                Window {
                    start_y,
                    end_y: end.y,
                },
            );
        }
    }

    fn visit_windows_by_start(&self, width: f64, mut visit: impl FnMut(usize, Window)) {
        let points = &self.points[..];
        let mut end_index = 1;
        for (start_index, start) in points.iter().enumerate() {
            let end_x = start.x + width;
            while end_index < points.len() && points[end_index].x < end_x {
                end_index += 1;
            }
            if end_index >= points.len() {
                return;
            }
            let end_y = interpolate(points[end_index - 1], points[end_index], end_x);
            visit(
                start_index,
                Window {
                    start_y: start.y,
                    end_y,
                },
            );
        }
    }
}

#[inline]
fn interpolate(left: CurvePoint, right: CurvePoint, x: f64) -> f64 {
    if x >= right.x {
        return right.y;
    }
    left.y + (right.y - left.y) * ((x - left.x) / (right.x - left.x))
}
