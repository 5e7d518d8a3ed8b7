#include "formula/unknown_names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "formula/built_ins.h"
#include "formula/functions.h"

/* From numpy, scipy, MATLAB, spreadsheets, shaders, C and ffmpeg. */
static const struct synonym function_synonyms[] = {
    {"and", "a and b, in lower case"},
    {"or", "a or b, in lower case"},
    {"not", "!v"},
    {"xor", "a != b"},
    {"lt", "a < b"},
    {"lte le", "a <= b"},
    {"gt", "a > b"},
    {"gte ge", "a >= b"},
    {"eq", "a == b"},
    {"between", "lo <= v <= hi"},
    {"where iif ifelse", "if(c,a,b)"},
    {"heaviside", "step(0,v)"},
    {"isnan", "v != v"},
    {"float double real", "v alone, as every value is a real number"},
    {"vec2 float2", "x and y by themselves, as in length(x,y)"},
    {"vec3 float3", "rgb(a,b,c) for a colour"},
    {"vec4 float4", "rgba(a,b,c,alpha) for a colour"},
    {"distance dist norm", "r, or length(x-a,y-b)"},
    {"dot", "r^2, or a*c+b*d"},
    {"sumsq", "a^2+b^2"},
    {"arcsin", "asin(v)"},
    {"arccos", "acos(v)"},
    {"arctan", "atan(v)"},
    {"arctan2 angle arg", "atan2(y,x)"},
    {"sind", "sin(radians(v))"},
    {"cosd", "cos(radians(v))"},
    {"tand", "tan(radians(v))"},
    {"deg2rad", "radians(v)"},
    {"rad2deg", "degrees(v)"},
    {"sec", "1/cos(v)"},
    {"csc", "1/sin(v)"},
    {"cot", "1/tan(v)"},
    {"coth", "1/tanh(v)"},
    {"csch", "1/sinh(v)"},
    {"asinh arcsinh", "log(v+sqrt(v^2+1))"},
    {"acosh arccosh", "log(v+sqrt(v^2-1))"},
    {"atanh arctanh", "log((1+v)/(1-v))/2"},
    {"power powf nthroot", "pow(a,b)"},
    {"exp2 pow2", "2^v"},
    {"exp10", "10^v"},
    {"expm1", "exp(v)-1"},
    {"log1p", "log(1+v)"},
    {"lg", "log10(v)"},
    {"inversesqrt rsqrt", "1/sqrt(v)"},
    {"sqr", "sqrt(v) for a root, or square(v)"},
    {"sgn signum", "sign(v)"},
    {"absolute", "abs(v)"},
    {"minimum", "min(a,b)"},
    {"maximum", "max(a,b)"},
    {"int", "floor(v) to round down, or trunc(v) towards zero"},
    {"fix rounddown", "trunc(v)"},
    {"rem fmod", "mod(a,b), which has the sign of b"},
    {"remainder", "mod(a,b)"},
    {"sum", "a+b"},
    {"fact factorial", "gamma(n+1)"},
    {"gammaln lgamma", "log(gamma(v))"},
    {"jv besselj bessel", "jn(n,v), with the order first"},
    {"airy", "jinc(v)^2 for the Airy pattern"},
    {"somb", "jinc(pi*v)"},
    {"circ", "r<R, or disc(R) for a smooth edge"},
    {"gauss gaussian", "exp(-r^2/(2*s^2))"},
    {"genlaguerre eval_genlaguerre laguerrel", "laguerre(p,a,v)"},
    {"interp interp1 lookup vlookup", "table(v)"},
};

static const struct synonym value_synonyms[] = {
    {"not", "!"},
    {"true", "1"},
    {"false", "0"},
    {"infinity", "inf"},
    {"eps", "2^-52"},
    {"m_pi", "pi"},
    {"τ two_pi twopi", "tau"},
    {"width", "w"},
    {"height", "h"},
    {"radius rho ρ dist distance", "r"},
    {"angle phi φ", "theta"},
    {"dx", "x"},
    {"dy", "y"},
    {"column", "col"},
    {"sdf", "d"},
    {"image.red", "image.r"},
    {"image.green", "image.g"},
    {"image.blue", "image.b"},
    {"image.alpha", "image.a"},
    {"inside", "d<0"},
    {"outside", "d>0"},
    {"point points", "point.NAME for a column of the points"},
    {"time itime u_time", "t"},
    {"iframe", "frame"},
    {"iresolution u_resolution resolution", "w and h"},
    {"fragcoord gl_fragcoord", "col and row"},
    {"uv", "x/half and y/half"},
};

bool refuse_unknown_function(const struct formula_context *context, const struct token *name)
{
    const char *const ours =
        synonym_for(name->text, name->bytes, function_synonyms, COUNT_OF(function_synonyms));
    if (ours != NULL)
        return refuse(context->error, name, "There is no function \"%.*s\". Write %s.",
                      QUOTED_TOKEN(name), ours);

    struct guess guess = {name->text, name->bytes};
    const struct formula_term *term;
    for (size_t i = 0; (term = function_term(i)) != NULL; i++)
        guess_offer(&guess, term->usage, strcspn(term->usage, "("));
    if (guess.word != NULL)
        return refuse(context->error, name, "There is no function \"%.*s\". The nearest is %s.",
                      QUOTED_TOKEN(name), guess.word);
    return refuse(
        context->error, name,
        "There is no function \"%.*s\". Write it out with those that the manual lists. If "
        "it is a factor, define it first and put * before the bracket.",
        QUOTED_TOKEN(name));
}

static bool is_usable(const struct formula_context *context, const struct names *names,
                      const struct token *name)
{
    return definition_named(names, name) != NULL || built_in_is_available(context, name);
}

/* Where a name such as `xy` or `πr` is two known names with no operator between; else 0. */
static uint32_t find_product(const struct formula_context *context, const struct names *names,
                             const struct token *name)
{
    enum { LONGEST_FIRST_NAME = 16 };
    for (uint32_t cut = 1; cut < name->bytes && cut <= LONGEST_FIRST_NAME; cut++) {
        const struct token first = {.text = name->text, .bytes = cut};
        const struct token second = {.text = name->text + cut, .bytes = name->bytes - cut};
        if (is_usable(context, names, &first) && is_usable(context, names, &second))
            return cut;
    }
    return 0;
}

static struct guess guess_value(const struct formula_context *context, const struct names *names,
                                const struct token *name)
{
    struct guess guess = {name->text, name->bytes};
    for (uint32_t i = 0; i < names->count; i++)
        guess_offer(&guess, names->definitions[i].name->text, names->definitions[i].name->bytes);
    const struct formula_term *term;
    for (size_t i = 0; (term = built_in_term(i)) != NULL; i++) {
        const struct token known = {.text = term->usage, .bytes = (uint32_t)strlen(term->usage)};
        if (built_in_is_available(context, &known))
            guess_offer(&guess, known.text, known.bytes);
    }
    return guess;
}

/* As A1 or B12. */
static bool looks_like_cell(const struct token *name)
{
    uint32_t at = 1;
    while (at < name->bytes && isdigit((unsigned char)name->text[at]))
        at++;
    return at > 1 && at == name->bytes && name->text[0] >= 'A' && name->text[0] <= 'Z' &&
           name->text[1] != '0';
}

/* The start of a sentence that goes on with " it first". */
static void suggest_value(const struct formula_context *context, const struct names *names,
                          const struct token *name, char *suggestion, size_t capacity)
{
    const char *const ours =
        synonym_for(name->text, name->bytes, value_synonyms, COUNT_OF(value_synonyms));
    const uint32_t cut = find_product(context, names, name);
    const struct guess guess = guess_value(context, names, name);
    if (ours != NULL)
        snprintf(suggestion, capacity, "Write %s, or define", ours);
    else if (cut > 0)
        snprintf(suggestion, capacity, "Write %.*s*%.*s for a product, or define",
                 QUOTED(name->text, cut), QUOTED(name->text + cut, name->bytes - cut));
    else if (guess.word != NULL)
        snprintf(suggestion, capacity, "Write %.*s if you meant that, or define",
                 QUOTED(guess.word, guess.word_bytes));
    else if (looks_like_cell(name))
        snprintf(suggestion, capacity, "Write r for a spreadsheet's cell of the radius, or define");
    else
        snprintf(suggestion, capacity, "Define");
}

bool refuse_unknown_value(const struct formula_context *context, const struct names *names,
                          const struct token *name)
{
    const struct function *const function = function_named(name);
    if (function != NULL)
        return refuse(context->error, name,
                      "\"%.*s\" is a function. Write %s, or define it first: %.*s=2;",
                      QUOTED_TOKEN(name), function->term.usage, QUOTED_TOKEN(name));
    if (token_is(name, "R"))
        return refuse(context->error, name,
                      "\"R\" is not defined. Write r for the distance from the centre, half for "
                      "the radius that just fits the image, or define it first: R=200;");

    char suggestion[160];
    suggest_value(context, names, name, suggestion, sizeof suggestion);
    if (scope_has_points(context->scope))
        return refuse(context->error, name,
                      "\"%.*s\" is not defined. %s it first: %.*s=200; If it is a column of the "
                      "points, write point.%.*s.",
                      QUOTED_TOKEN(name), suggestion, QUOTED_TOKEN(name), QUOTED_TOKEN(name));
    return refuse(context->error, name, "\"%.*s\" is not defined. %s it first: %.*s=200;",
                  QUOTED_TOKEN(name), suggestion, QUOTED_TOKEN(name));
}
