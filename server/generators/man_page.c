/* Copies the man page's template from standard input to standard output, and fills in its lists
 * from the program's own tables. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "cli/options.h"
#include "request/parameters.h"

static void print_escaped(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    for (; *text != '\0'; text++)
        printf(*text == '-' ? "\\-" : *text == '^' ? "\\(ha" : "%c", *text);
    fputs(after, stdout);
}

/* `\&` keeps troff from taking the start of a line for a request. */
static void print_meaning(const char *help, const char *fallback)
{
    printf("\\&%c", toupper((unsigned char)help[0]));
    print_escaped("", help + 1, ".\n");
    if (fallback != NULL)
        print_escaped("The default is \\fB", fallback, "\\fR.\n");
}

static void print_flag(const struct flag *flag)
{
    puts(".TP");
    if (flag->letter != '\0')
        printf("\\fB\\-%c\\fR, ", flag->letter);
    print_escaped("\\fB\\-\\-", flag->name, "\\fR ");
    print_escaped("\\fI", flag->value, "\\fR\n");
    print_meaning(flag->help, flag->fallback);
    if (flag->read == flag_whole && flag->most < INT64_MAX)
        printf("From %llu to %llu.\n", (unsigned long long)flag->least,
               (unsigned long long)flag->most);
    if (flag->note != NULL)
        print_escaped("\\&", flag->note, "\n");
}

static void print_parameter(const struct parameter_info *parameter)
{
    print_escaped(".TP\n\\fB", parameter->name, "=");
    print_escaped("\\fI", parameter->forms, "\\fR\n");
    print_meaning(parameter->help, parameter->fallback);
    if (parameter->alias != NULL)
        print_escaped("Also spelt \\fB", parameter->alias, "\\fR.\n");
}

int main(void)
{
    char line[1024];
    while (fgets(line, sizeof line, stdin) != NULL) {
        if (strcmp(line, "@FLAGS@\n") == 0)
            for (const struct flag *flag = flags; flag->name != NULL; flag++)
                print_flag(flag);
        else if (strcmp(line, "@PARAMETERS@\n") == 0)
            for (int i = 0; i < PARAMETER_COUNT; i++)
                print_parameter(&parameters[i]);
        else
            fputs(line, stdout);
    }
    return fclose(stdout) != 0;
}
