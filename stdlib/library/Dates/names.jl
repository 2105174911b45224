# The numbers and names of months and weekdays.

export January, February, March, April, May, June, July, August, September, October, November, December
export Jan, Feb, Mar, Apr, Jun, Jul, Aug, Sep, Oct, Nov, Dec
export Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday, Mon, Tue, Wed, Thu, Fri, Sat, Sun
export dayname, dayabbr, monthname, monthabbr

"The number of January, as `month` gives it."
const January = 1
"Short for `January`."
const Jan = 1
"The number of February, as `month` gives it."
const February = 2
"Short for `February`."
const Feb = 2
"The number of March, as `month` gives it."
const March = 3
"Short for `March`."
const Mar = 3
"The number of April, as `month` gives it."
const April = 4
"Short for `April`."
const Apr = 4
"The number of May, as `month` gives it."
const May = 5
"The number of June, as `month` gives it."
const June = 6
"Short for `June`."
const Jun = 6
"The number of July, as `month` gives it."
const July = 7
"Short for `July`."
const Jul = 7
"The number of August, as `month` gives it."
const August = 8
"Short for `August`."
const Aug = 8
"The number of September, as `month` gives it."
const September = 9
"Short for `September`."
const Sep = 9
"The number of October, as `month` gives it."
const October = 10
"Short for `October`."
const Oct = 10
"The number of November, as `month` gives it."
const November = 11
"Short for `November`."
const Nov = 11
"The number of December, as `month` gives it."
const December = 12
"Short for `December`."
const Dec = 12

"The number of Monday, as `dayofweek` gives it."
const Monday = 1
"Short for `Monday`."
const Mon = 1
"The number of Tuesday, as `dayofweek` gives it."
const Tuesday = 2
"Short for `Tuesday`."
const Tue = 2
"The number of Wednesday, as `dayofweek` gives it."
const Wednesday = 3
"Short for `Wednesday`."
const Wed = 3
"The number of Thursday, as `dayofweek` gives it."
const Thursday = 4
"Short for `Thursday`."
const Thu = 4
"The number of Friday, as `dayofweek` gives it."
const Friday = 5
"Short for `Friday`."
const Fri = 5
"The number of Saturday, as `dayofweek` gives it."
const Saturday = 6
"Short for `Saturday`."
const Sat = 6
"The number of Sunday, as `dayofweek` gives it."
const Sunday = 7
"Short for `Sunday`."
const Sun = 7

"`DateLocale(months, months_abbr, days_of_week, days_of_week_abbr)` holds the names that a language uses."
struct DateLocale
    months::Vector{String}
    months_abbr::Vector{String}
    days_of_week::Vector{String}
    days_of_week_abbr::Vector{String}
    month_value::Dict{String,Int64}
    month_abbr_value::Dict{String,Int64}
    day_of_week_value::Dict{String,Int64}
    day_of_week_abbr_value::Dict{String,Int64}
end

function DateLocale(months::Vector, months_abbr::Vector, weekdays::Vector, weekdays_abbr::Vector)
    lists = (months, months_abbr, weekdays, weekdays_abbr)
    return DateLocale(lists..., map(numbers_by_name, lists)...)
end

function numbers_by_name(names::Vector)
    numbers = Dict{String,Int64}()
    for (number, name) in enumerate(names)
        numbers[name] = number
        numbers[lowercase(name)] = number
    end
    return numbers
end

"The English names of months and weekdays."
const ENGLISH = DateLocale(
    ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
        "December"],
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
)

"The locales that the keyword `locale` can name. A program may add to them."
const LOCALES = Dict{String,DateLocale}("english" => ENGLISH)

const Locale = Union{DateLocale,AbstractString}

locale_of(locale::DateLocale) = locale
locale_of(name::AbstractString) = LOCALES[name]

"`dayname(date_or_number; locale)` is the name of the day of the week."
dayname(number::Integer, locale::DateLocale) = locale.days_of_week[number]
dayname(number::Integer; locale::Locale = ENGLISH) = dayname(number, locale_of(locale))
dayname(t::TimeType; locale::Locale = ENGLISH) = dayname(dayofweek(t), locale_of(locale))

"`dayabbr(date_or_number; locale)` is the short name of the day of the week."
dayabbr(number::Integer, locale::DateLocale) = locale.days_of_week_abbr[number]
dayabbr(number::Integer; locale::Locale = ENGLISH) = dayabbr(number, locale_of(locale))
dayabbr(t::TimeType; locale::Locale = ENGLISH) = dayabbr(dayofweek(t), locale_of(locale))

"`monthname(date_or_number; locale)` is the name of the month."
monthname(number::Integer, locale::DateLocale) = locale.months[number]
monthname(number::Integer; locale::Locale = ENGLISH) = monthname(number, locale_of(locale))
monthname(t::TimeType; locale::Locale = ENGLISH) = monthname(month(t), locale_of(locale))

"`monthabbr(date_or_number; locale)` is the short name of the month."
monthabbr(number::Integer, locale::DateLocale) = locale.months_abbr[number]
monthabbr(number::Integer; locale::Locale = ENGLISH) = monthabbr(number, locale_of(locale))
monthabbr(t::TimeType; locale::Locale = ENGLISH) = monthabbr(month(t), locale_of(locale))

# These give 0 for a word that is no such name.
dayname_to_value(word::AbstractString, locale::DateLocale) = number_named(word, locale.day_of_week_value)
dayabbr_to_value(word::AbstractString, locale::DateLocale) = number_named(word, locale.day_of_week_abbr_value)
monthname_to_value(word::AbstractString, locale::DateLocale) = number_named(word, locale.month_value)
monthabbr_to_value(word::AbstractString, locale::DateLocale) = number_named(word, locale.month_abbr_value)

number_named(word::AbstractString, numbers::Dict{String,Int64}) =
    get(() -> get(numbers, lowercase(word), 0), numbers, String(word))
