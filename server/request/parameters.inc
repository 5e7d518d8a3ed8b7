/* Every parameter, listed once for queries, forms, JSON, the command line, the man page and OpenAPI.
 * After its enumerator, a row is a struct parameter_info: name, kind, forms, help, description. */
PARAMETER(WIDTH, "width", WHOLE, "N", "pixels across; required, unless a mask or an image gives it",
          "Pixels across. Required unless an image file gives it. Past 65,535 it needs `window`.",
          .least = 1, .most = 1 << 24, .examples = {"512"},
          .synonyms = "w size nx cols")
PARAMETER(HEIGHT, "height", WHOLE, "N", "pixels down; the width unless given, or what keeps the aspect of a mask or a view",
          "Pixels down; unless given, `width`, or what keeps the aspect of a `mask` or a `view`. Past "
          "65,535 it needs `window`.",
          .least = 1, .most = 1 << 24, .examples = {"288"},
          .synonyms = "h ny rows")
PARAMETER(F, "f", FORMULA, "FORMULA", "the radial function; unless given, table(r) for a table, or d for points, a shape or a mask",
          "Definitions (`name = expression;`), then one expression of r, d, x, y, theta, u and t, "
          "or `rgb()` or `rgba()` of several, or `msdf(RANGE)` or `mtsdf(RANGE)` for a shape's "
          "multi-channel field. At most 4,096 bytes. Unless given, it is `table(r)` "
          "with a table, or else `d` with points, a shape or a mask.",
          .examples = {"exp(-(r/120)^2)", "s=40; 10<r<s ? 1 : jinc(r/s)^2"}, .schema = "Formula",
          .synonyms = "formula function func fn expr expression equation")
PARAMETER(CENTER, "center", CONSTANTS, "X,Y|middle|fft", "where r is 0, in pixels",
          "`X,Y` in pixels, each a constant formula; `middle`; or `fft`, the layout of numpy.fft.",
          .alias = "centre", .fallback = "floor(w/2),floor(h/2)", .least = 2, .most = 2,
          .examples = {"100.5,h/3", "middle", "fft"},
          .synonyms = "origin cx cy x0 y0")
PARAMETER(PITCH, "pitch", CONSTANTS, "P|PX,PY|view", "units of r, x and y per pixel; view takes the source's own",
          "`P` or `PX,PY`: the size of a pixel in the units of r, each a constant formula above 0. "
          "`view` measures in the own units of `points` or a `shape`.",
          .fallback = "1", .least = 1, .most = 2, .examples = {"0.2", "1/w,1/h"},
          .synonyms = "scale spacing dx pixel_size pixelsize")
PARAMETER(UNIT, "unit", KEYWORD, "none|nm|um|mm|m|arcsec|arcmin|deg",
          "the unit of pitch, to be written in a FITS, PNG or TIFF file",
          "The unit of `pitch`. FITS gets a linear WCS. For lengths, PNG and TIFF get a resolution.",
          .fallback = "none", .synonyms = "units cunit")
PARAMETER(RANGE, "range", CONSTANTS, "LO,HI|auto", "the values of the lowest and the highest level",
          "`LO,HI`, the values of the lowest and the highest level, or `auto`. Not with `wrap` or a "
          "float format. The default is `0,1`, but `auto` for the plain distance to a source.",
          .fallback = "0,1", .least = 2, .most = 2, .examples = {"-pi,pi", "auto"},
          .hides_default = true,
          .synonyms = "vmin vmax clim min max")
PARAMETER(DEPTH, "depth", WHOLE, "8|16|32|64",
          "bits per sample: 8, or 16 in a PNG; 32, or 64, in float formats",
          "Bits in a sample: 8 (the default) or, in a PNG, 16; in a float format 32 (the default) "
          "or 64.",
          .synonyms = "bits bpp bitdepth bit_depth dtype")
PARAMETER(ENCODER, "encoder", KEYWORD, "fast|small|stb", "how a PNG or JPEG is compressed",
          "For PNG, `small` is slower and smaller, and `stb` writes one 8-bit frame; the pixels are "
          "the same. For JPEG, `fast` is libjpeg-turbo and `stb` is stb_image_write.", .fallback = "fast")
PARAMETER(FORMAT, "format", KEYWORD, FORMAT_NAMES, "the kind of file; npy, tiff and fits hold floats",
          "`npy`, `tiff` and `fits` hold the values as floats. The others hold levels.",
          .fallback = "png",
          .synonyms = "type fmt ext output")
PARAMETER(QUALITY, "quality", WHOLE, "N", "of a JPEG, from 1 to 100", "For JPEG.",
          .fallback = "90", .least = 1, .most = 100,
          .synonyms = "q")
PARAMETER(SAMPLES, "samples", WHOLE, "N", "a pixel is the mean of N x N points; up to 32",
          "A pixel is the mean over a grid of N x N points.",
          .fallback = "1", .least = 1, .most = JOB_MAX_SAMPLES, .examples = {"8"},
          .synonyms = "aa antialias supersample oversample oversampling")
PARAMETER(NORMALIZE, "normalize", KEYWORD, "none|sum|peak",
          "scales each frame so that its sum, or its peak, is 1",
          "Scales each frame so that its finite pixels' sum, or greatest magnitude, is 1.",
          .alias = "normalise", .fallback = "none",
          .synonyms = "norm")
PARAMETER(WRAP, "wrap", FORMULA, "PERIOD|none", "draws the value's place within a period, such as 2*pi",
          "A period above 0, as a constant formula. Draws each value's place within it.",
          .fallback = "none", .least = 1, .most = 1, .examples = {"2*pi"},
          .synonyms = "period modulo")
PARAMETER(LEVELS, "levels", WHOLE, "N",
          "with wrap, the grey level of one whole period; 2^depth unless given",
          "With `wrap` and no `colors`: the level of a full period. At most 2^depth, which is the default.",
          .least = 2, .most = 1 << 16, .examples = {"210"})
PARAMETER(COLORS, "colors", LIST, "grey|MAP|STOP,STOP,...",
          "a map such as viridis, or colours such as black,f80@0.7,white",
          "`viridis`, `magma`, `inferno`, `plasma`, `cividis`, `turbo`, `twilight`, `coolwarm`, or 2 "
          "to 64 stops: CSS names or hex, each with an optional `@position`.",
          .alias = "colours", .fallback = "grey", .least = 2, .most = 64,
          .examples = {"viridis", "transparent,ff8800@0.6,white"}, .member = "string",
          .synonyms = "color colour cmap colormap colourmap palette gradient lut")
PARAMETER(DITHER, "dither", BOOLEAN, "false|true|0|1", "hides the bands between levels",
          "Breaks up the bands between levels, in a pattern fixed to the canvas.", .fallback = "false")
PARAMETER(TABLE, "table", UPLOAD, "TEXT", "a measured profile, which f reads as table(v)",
          "A measured profile as a spreadsheet saves it, of up to 100,000 rows. `f` reads it as "
          "`table(v)`.", .most = 4 << 20, .code = ERROR_BAD_TABLE,
          .examples = {"r,value\n0,1\n100,0.8\n200,0.3\n"}, .member = "Rows",
          .synonyms = "csv data profile")
PARAMETER(COLUMNS, "columns", LIST, "R,V|R,V1,V2,...|V", "the table's radius and value columns, by number or header",
          "`R,V` or `V`: the table's radius and value columns, by header or by number from 1. Up to "
          "four value columns may follow `R`; with three or four and no `f`, they are the channels.",
          .least = 1, .most = 1 + TABLE_MAX_COLUMNS, .examples = {"r,value", "2"})
PARAMETER(INTERP, "interp", KEYWORD, "linear|pchip", "how the table is read between its rows",
          "How the table is read between its rows.", .fallback = "linear",
          .synonyms = "interpolation")
PARAMETER(FRAMES, "frames", WHOLE, "N", "an animation or a stack, with t = frame/N",
          "Frames, with t = frame/N: a looping APNG, or a first axis in `npy` and `fits`. Those gain "
          "the axis even for 1, so leave it out for a plain image.",
          .fallback = "1", .least = 1, .most = 10000, .examples = {"12"}, .hides_default = true)
PARAMETER(FPS, "fps", WHOLE, "N", "frames a second in an animated PNG, from 1 to 100",
          "Frames a second of an animated PNG.", .fallback = "25", .least = 1, .most = 100,
          .synonyms = "framerate frame_rate")
PARAMETER(WINDOW, "window", LIST, "X,Y,W,H|all", "draws only that part of the canvas",
          "`X,Y,W,H`: only that rectangle of the canvas. Not with `normalize` or `range=auto`.",
          .fallback = "all", .least = 4, .most = 4, .examples = {"0,0,16,16"}, .member = "integer",
          .synonyms = "crop roi region")
PARAMETER(POINTS, "points", UPLOAD, "X,Y;X,Y;...|TEXT", "measures r to the nearest of these points",
          "Up to 1,000,000 points: pairs `X,Y` with `;` between, or a file that is read like a "
          "table. `r` is then the distance to the nearest.", .code = ERROR_BAD_POINTS,
          .examples = {"40,60;200,90", "x,y,flux\n40,60,1\n200,90,0.5\n"}, .member = "RowsOrColumns",
          .synonyms = "centers centres sites seeds keypoints")
PARAMETER(SHAPE, "shape", UPLOAD, "SVG|PATH|GEOJSON",
          "measures r to the outline of an SVG file, path data or GeoJSON",
          "An SVG file, SVG path data or GeoJSON. `r` is then the distance to the outline of all "
          "that it paints, and `d` is negative inside.", .code = ERROR_BAD_SHAPE,
          .takes_object = true, .examples = {"M2 2H9V9Z"}, .member = "object",
          .synonyms = "svg path geojson polygon geometry")
PARAMETER(MASK, "mask", UPLOAD, "BYTES", "measures r to the outline of a mask in an image file",
          "A PNG, npy, TIFF, JPEG or BMP file; in JSON, as base64. `r` is then the distance to its "
          "outline, and `d` is negative inside.", .code = ERROR_BAD_MASK, .is_binary = true,
          .synonyms = "bitmap")
PARAMETER(LABELS, "labels", UPLOAD, "BYTES", "measures r to the numbered objects of a label image",
          "A file as for `mask`, but no JPEG, whose pixels are the numbers of objects, with 0 for the "
          "background. `r` is then the distance to the nearest change of label, `label` is the nearest "
          "object, and `second` is the distance to the nearest other one.", .code = ERROR_BAD_LABELS,
          .is_binary = true, .synonyms = "label instances segmentation classes")
PARAMETER(IMAGE, "image", UPLOAD, "BYTES", "a picture whose values f reads as image, image.r and so on",
          "A PNG, npy, TIFF, JPEG or BMP file; in JSON, as base64. It fills the canvas inside the "
          "margin, and `f` reads it as `image`, `image.r` or `image(col,row)`.",
          .code = ERROR_BAD_IMAGE, .is_binary = true, .synonyms = "img picture photo texture")
PARAMETER(VIEW, "view", CONSTANTS, "LEFT,TOP,RIGHT,BOTTOM|fit|auto",
          "the coordinates of points or a shape at the canvas's edges",
          "For `points` or `shape`: its coordinates at the outer edges of the canvas, inside the "
          "margin, as four constant formulas. `fit` centres its bounds, as large as fits.",
          .fallback = "auto", .least = 4, .most = 4, .examples = {"-180,90,180,-90", "fit"},
          .synonyms = "viewbox bbox bounds extent")
PARAMETER(CRS, "crs", TEXT, "EPSG:4326|EPSG:N|none",
          "EPSG:4326 measures metres on the Earth; a TIFF becomes a GeoTIFF",
          "For `points` or GeoJSON. With `EPSG:4326` they and `view` are longitudes and latitudes, and "
          "`r` is metres along the WGS 84 ellipsoid. With a projected system's code, `r` is in its "
          "units, on the plane. A TIFF is then a GeoTIFF.", .fallback = "none",
          .examples = {"EPSG:4326", "EPSG:32633"}, .synonyms = "srs epsg srid proj projection")
PARAMETER(TILE, "tile", TEXT, "Z/X/Y", "draws that Web Mercator tile, in metres on the Earth",
          "`Z/X/Y`: the canvas is that Web Mercator tile, with Z from 0 to 24 and Y from the north. It "
          "measures as `crs=EPSG:4326` does, and `width` is 256 unless given. Not with `view`, "
          "`margin`, `normalize` or `range=auto`.", .examples = {"5/16/9"},
          .synonyms = "xyz zxy zoom z")
PARAMETER(MARGIN, "margin", WHOLE, "N", "pixels left free on each side of points, a shape or a mask",
          "Pixels left free on each side of a source or an image. `width` and `height` include them. Points and "
          "path data need a `view` for it.",
          .fallback = "0", .most = (1 << 23) - 1, .examples = {"4"},
          .synonyms = "pad padding buffer")
PARAMETER(XY, "xy", LIST, "X,Y|auto", "the two columns of the points' position, by number or header",
          "`X,Y`: the two columns of `points` that hold the position, by header or by number from 1.",
          .fallback = "auto", .least = 2, .most = 2, .examples = {"2,1"})
PARAMETER(CELLS, "cells", BOOLEAN, "false|true|0|1", "has inspect tell where each point stands in its file",
          "Only for inspect, with up to 10,000 `points`: lists each one with the offsets of its cells.",
          .fallback = "false")
PARAMETER(COMBINE, "combine", KEYWORD, "nearest|sum|max|min",
          "evaluates f for the nearest point, or for each and combines the values",
          "`sum`, `max` and `min` evaluate `f` for every point within `reach`, and combine the "
          "values.", .fallback = "nearest",
          .synonyms = "blend reduce aggregate")
PARAMETER(REACH, "reach", FORMULA, "R|all", "with combine=sum, max or min, only points within R count",
          "With `combine=sum`, `max` or `min`: only points with `r <= reach` count. A constant "
          "formula, in the units of `pitch`.",
          .fallback = "all", .least = 1, .most = 1, .examples = {"20"},
          .synonyms = "cutoff truncate support")
PARAMETER(PERIODIC, "periodic", KEYWORD, "none|x|y|both", "repeats the points with the canvas, so that it tiles",
          "The axes along which the canvas repeats. The nearest copy of each point counts.",
          .fallback = "none", .synonyms = "tileable seamless toroidal boxsize")
PARAMETER(FILL, "fill", KEYWORD, "auto|nonzero|evenodd|none",
          "replaces a shape's fill rules; none measures to its lines",
          "`nonzero` and `evenodd` replace the shape's fill rules. `none` measures to the lines "
          "themselves: nothing is inside, and strokes have no width.", .fallback = "auto",
          .synonyms = "fill_rule fill-rule fillrule winding")
PARAMETER(ANTIMERIDIAN, "antimeridian", KEYWORD, "auto|none|crossed",
          "crossed takes GeoJSON's edges the short way, over 180 degrees",
          "For GeoJSON. With `none` every edge is straight as written. With `crossed`, one that spans "
          "over 180 degrees goes the short way, as in TopoJSON and PostGIS. `auto` is `none`, but "
          "refuses an edge of 340 degrees or more.", .fallback = "auto",
          .synonyms = "dateline wrapdateline")
PARAMETER(BACKGROUND, "background", TEXT, "auto|none|first|COLOUR",
          "the colour that erases in an SVG file",
          "In an SVG file, paint of this colour erases what is under it. `first` is the file's first "
          "paint, even a gradient. With `none`, all paint is figure. `auto` finds a page or white "
          "knock-outs, and refuses a file that its colours fill, such as a flag.",
          .fallback = "auto", .examples = {"white", "none"}, .synonyms = "bg paper knockout")
PARAMETER(EDGE, "edge", KEYWORD, "pixels|centers|smooth",
          "measures to the edges of a mask's pixels, their centres, or its contour",
          "`pixels` measures to the outline of the inside pixels' squares. `centers` measures to the "
          "nearest pixel centre of the other kind, and needs the mask's own size and `samples=1`. "
          "`smooth` measures to the contour at the threshold, between the pixel centres.",
          .fallback = "pixels")
PARAMETER(BORDER, "border", KEYWORD, "open|closed", "closed makes all that is beyond a mask or labels outside",
          "`closed` makes everything beyond the mask outside, as a margin does.", .fallback = "open")
PARAMETER(CHANNEL, "channel", KEYWORD, "auto|alpha|grey", "which of a mask's channels is read",
          "Which of the mask's channels is read. `auto` is alpha if some pixel is fully transparent, "
          "or over 1% are less than half opaque.",
          .fallback = "auto")
PARAMETER(THRESHOLD, "threshold", FORMULA, "LEVEL|auto", "a mask's pixel is inside above this level",
          "A mask's pixel is inside above this constant formula, in the file's own levels. `auto` "
          "takes the higher of exactly two values, and otherwise half of full scale. It refuses "
          "labels that this would lose, and soft values on another scale.",
          .fallback = "auto", .least = 1, .most = 1, .examples = {"0.5"},
          .synonyms = "thresh")
PARAMETER(INVERT, "invert", BOOLEAN, "false|true|0|1", "swaps a mask's inside and outside",
          "Swaps the mask's inside and outside pixels.", .fallback = "false")
PARAMETER(ONLY, "only", LIST, "L1,L2,...|all", "keeps just these labels",
          "Keeps just these labels, and makes the rest background. Each is in decimal, or `0xRRGGBB`.",
          .fallback = "all", .least = 1, .most = 4096, .examples = {"1,3"}, .synonyms = "keep select class")
PARAMETER(IGNORE, "ignore", LIST, "L1,L2,...|none", "makes these labels background",
          "Makes these labels background. Each is in decimal, or `0xRRGGBB`.",
          .fallback = "none", .least = 1, .most = 4096, .examples = {"255"},
          .synonyms = "ignore_index exclude void")
