#pragma once

#include "modalities/iris/eye.hpp"

namespace ipse::iris {

/// Two rows for each of the code's, and a column for each of its columns.
Sheet unwrap(const Eye& eye);

/// Filters a sheet, whose last column is next to its first.
Plane filter_around(const Plane& sheet, const Plane& along_rows, const Plane& along_columns);

/// A Gaussian blur of a sheet, with its own width each way.
Plane blur_around(const Plane& sheet, float columns, float rows);

}  // namespace ipse::iris
