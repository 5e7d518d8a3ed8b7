/* Every parameter, listed once for queries, forms, JSON, the command line, the man page and OpenAPI.
 * After its enumerator, a row is a struct parameter_info: name, kind, forms, help, description. */
PARAMETER(WIDTH, "width", WHOLE, "N", "pixels across; required",
          "Pixels across. Past 65,535 it needs `window`.",
          .least = 1, .most = 1 << 24, .examples = {"512"},
          .synonyms = "w size nx cols")
PARAMETER(HEIGHT, "height", WHOLE, "N", "pixels down; the width unless given",
          "Pixels down; `width` unless given. Past 65,535 it needs `window`.",
          .least = 1, .most = 1 << 24, .examples = {"288"},
          .synonyms = "h ny rows")
PARAMETER(F, "f", FORMULA, "FORMULA", "the radial function; table(r) if only a table is given",
          "Definitions (`name = expression;`), then one expression of r, x, y, theta, u and t. At "
          "most 4,096 bytes. Required unless there is a table.",
          .examples = {"exp(-(r/120)^2)", "s=40; 10<r<s ? 1 : jinc(r/s)^2"}, .schema = "Formula",
          .synonyms = "formula function func fn expr expression equation")
PARAMETER(CENTER, "center", CONSTANTS, "X,Y|middle|fft", "where r is 0, in pixels",
          "`X,Y` in pixels, each a constant formula; `middle`; or `fft`, the layout of numpy.fft.",
          .alias = "centre", .fallback = "floor(w/2),floor(h/2)", .least = 2, .most = 2,
          .examples = {"100.5,h/3", "middle", "fft"},
          .synonyms = "origin cx cy x0 y0")
PARAMETER(PITCH, "pitch", CONSTANTS, "P|PX,PY", "units of r, x and y per pixel",
          "`P` or `PX,PY`: the size of a pixel in the units of r, each a constant formula above 0.",
          .fallback = "1", .least = 1, .most = 2, .examples = {"0.2", "1/w,1/h"},
          .synonyms = "scale spacing dx pixel_size pixelsize")
PARAMETER(UNIT, "unit", KEYWORD, "none|nm|um|mm|m|arcsec|arcmin|deg",
          "the unit of pitch, to be written in a FITS, PNG or TIFF file",
          "The unit of `pitch`. FITS gets a linear WCS. For lengths, PNG and TIFF get a resolution.",
          .fallback = "none", .synonyms = "units cunit")
PARAMETER(RANGE, "range", CONSTANTS, "LO,HI|auto", "the values of the lowest and the highest level",
          "`LO,HI`, the values of the lowest and the highest level, or `auto`. Not with `wrap` or a "
          "float format.",
          .fallback = "0,1", .least = 2, .most = 2, .examples = {"-pi,pi", "auto"},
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
          "With `wrap`, in grey: the level of a full period. At most 2^depth, which is the default.",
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
PARAMETER(COLUMNS, "columns", LIST, "R,V|V", "the table's radius and value columns, by number or header",
          "`R,V` or `V`: the table's radius and value columns, by header or by number from 1.",
          .least = 1, .most = 2, .examples = {"r,value", "2"})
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
          .synonyms = "crop roi region tile")
