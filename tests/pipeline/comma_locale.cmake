# Compiles a locale named "comma" into a folder, since few systems have one with a decimal comma.
function(make_comma_locale folder)
  set(characters "")
  foreach(code RANGE 127)
    math(EXPR hex "${code} + 256" OUTPUT_FORMAT HEXADECIMAL)
    string(SUBSTRING ${hex} 3 2 hex)
    string(APPEND characters "<U00${hex}> \\x${hex}\n")
  endforeach()
  file(WRITE ${folder}/ascii "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n${characters}END CHARMAP\n")
  file(WRITE ${folder}/source
    "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n")
  # It complains of the categories that are left out, and writes this one all the same.
  execute_process(COMMAND localedef --force -f ./ascii -i ./source ./comma
    WORKING_DIRECTORY ${folder} OUTPUT_QUIET ERROR_QUIET)
endfunction()
