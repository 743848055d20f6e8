//! Sports, and the one vocabulary that plans, logs and race lists use for them.

mod normalized_name;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

pub use self::normalized_name::NormalizedName;
use crate::error::ParseError;
use crate::text;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Sport {
    Run,
    Ride,
    Swim,
    Walk,
    Triathlon,
    Duathlon,
    Ski,
    Row,
    Paddle,
    Strength,
    Yoga,
    Transition,
    Other,
}

/// Stems of the activity types in exports. A type is known to name a sport, so these are looser
/// than the words of free text. The first match counts: "Skilanglauf" is skiing and not running,
/// and "motorcycling" is not a ride.
const TYPE_STEMS: [(Sport, &str); 14] = [
    (
        Sport::Transition,
        "transition transicion transicao transizione _wechsel overgang トランジション",
    ),
    (
        Sport::Other,
        "motor water_ski wasserski eislauf schlittschuh skating_ws _ice_ inline paddelball \
         paddle_ball paddle_tennis horse ellip elipt traplop wheelchair",
    ),
    (Sport::Duathlon, "duat"),
    (Sport::Run, "_run_walk_ _walk_run_"),
    (
        Sport::Triathlon,
        "triat multi_sport multisport multideporte multiesporte swim_run swimrun swim_bike_run \
         мульти マルチ 复合 複合",
    ),
    (
        Sport::Ski,
        "_ski_ skiing _skif _skit _skil _skie skien langlauf langrenn langd skid utfors alpint \
         _esqui _sci_ hiihto laskettelu narci lyz _sieles _sifutas лыж スキー 滑雪 스키",
    ),
    (
        Sport::Swim,
        "swim schwimm zwem natation _nage natacion natacao nuoto piscin simning simbass svom uinti \
         plywa plava uszas yuzme плав スイム 水泳 游泳 수영",
    ),
    (
        Sport::Ride,
        "_ride cycl bike biking _spin _mtb _bmx _vtt velo radfahr rennrad _rad_ fiets wielren cicl \
         _bici pedal cyk sykl sykkel pyora kolar rower kerekpar bisiklet вело バイク サイク ライド \
         自転車 骑行 騎乘 自行车 自行車 사이클 라이딩",
    ),
    (
        Sport::Row,
        "_row ruder roei aviron rameur _remo canottaggio vogat _rodd _roing _roning soutu wiosl \
         veslov evezes греб ローイング 划船 조정",
    ),
    (
        Sport::Paddle,
        "paddl paddel peddel padling kayak kajak cano _kanu _kano _sup_ melonta",
    ),
    (
        Sport::Walk,
        "walk _hik ruck snowshoe schneeschuh _gehen spazier wander wandel marche randonn camin \
         sender _trilha_ cammin escursion _gang _ga_ vandr promenad fottur kavely vaellus chod chuze \
         piesz turist gyalog _turaz yuruy ходьб пеш ウォーク ウォーキング ハイキング 徒歩 步行 徒步 \
         健行 걷기 하이킹",
    ),
    (
        Sport::Strength,
        "strength weight crossfit kraft kracht gewicht muscul fuerza pesas forca forza _pesi \
         styrke voima silow silov posil erosit kuvvet силов 筋 力量 肌力 근력",
    ),
    (
        Sport::Yoga,
        "yoga pilates _ioga _joga _jooga йога ヨガ 瑜伽 요가",
    ),
    (
        Sport::Run,
        "_run _jog treadmill lauf loop lopen course tapis carrera correr cinta corrida esteira \
         corsa lopning loping _lob lopband molle juoks bieg biezn _beh futas futopad _kosu _trail \
         бег ラン 跑 러닝 달리기 트레드밀",
    ),
];

/// Endings of compound words, and words of scripts that are written without spaces or with many
/// inflections. The first match counts.
const COMPOUND_STEMS: [(Sport, &str); 8] = [
    (Sport::Ski, "skilauf_ langlauf_ _лыж スキー 滑雪"),
    (Sport::Other, "eislauf_"),
    (
        Sport::Swim,
        "schwimmen_ zwemmen_ simning_ svomming_ _плаван スイム 水泳 游泳 수영",
    ),
    (
        Sport::Ride,
        "ausfahrt_ cykling_ sykling_ _вело サイクリング 自転車 骑行 騎乘 自行车 사이클",
    ),
    (
        Sport::Walk,
        "wanderung_ wandeling_ _ходьб ウォーキング 徒步 步行 걷기",
    ),
    (Sport::Strength, "_силов 筋トレ 力量 肌力 근력"),
    (Sport::Yoga, "ヨガ 瑜伽 요가"),
    (
        Sport::Run,
        "dauerlauf_ tempolauf_ intervalllauf_ erholungslauf_ regenerationslauf_ steigerungslauf_ \
         berglauf_ waldlauf_ traillauf_ morgenlauf_ abendlauf_ duurloop_ tempoloop_ herstelloop_ \
         lopning_ loping_ juoksu_ _бег_ _пробежк ランニング ジョグ 跑 러닝 달리기",
    ),
];

impl Sport {
    /// Returns the sport that `word` names in free text. `word` is in lower case, without accents.
    pub fn from_word(word: &str) -> Option<Self> {
        let sport = match word {
            "run" | "runs" | "running" | "jog" | "jogging" | "treadmill" | "lauf" | "laufen"
            | "laufband" | "lauftraining" | "joggen" | "hardlopen" | "footing" | "correr"
            | "rodaje" | "trote" | "corrida" | "corridas" | "corsa" | "lopning" | "loppass"
            | "loping" | "lopetur" | "lobetur" | "juoksu" | "bieg" | "biegi" | "bieganie"
            | "beh" | "futas" => Self::Run,
            "ride" | "rides" | "riding" | "bike" | "biking" | "cycle" | "cycling" | "bicycle"
            | "bicycling" | "spin" | "spinning" | "mtb" | "cyclocross" | "cx" | "criterium"
            | "radfahren" | "radfahrt" | "radtour" | "radtraining" | "rennrad" | "fahrrad"
            | "fietsen" | "wielrennen" | "velo" | "cyclisme" | "vtt" | "bici" | "bicicleta"
            | "bicicletta" | "ciclismo" | "cykel" | "cykling" | "sykkel" | "sykling"
            | "pyoraily" | "kolarstwo" => Self::Ride,
            "swim" | "swims" | "swimming" | "schwimmen" | "schwimmtraining" | "zwemmen"
            | "natation" | "nage" | "natacion" | "nadar" | "natacao" | "nuoto" | "simning"
            | "svomming" | "svomning" | "uinti" | "plywanie" | "plavani" | "uszas" => Self::Swim,
            "walk" | "walks" | "walking" | "hike" | "hikes" | "hiking" | "gehen" | "wandern"
            | "spaziergang" | "wandelen" | "marche" | "randonnee" | "randonnees" | "caminatas"
            | "caminhadas" | "caminar" | "caminata" | "senderismo" | "caminhada" | "camminata"
            | "promenad" | "vandring" | "kavely" => Self::Walk,
            "triathlon" | "triathlons" | "tri" | "multisport" | "triatlon" | "triatlo" => {
                Self::Triathlon
            }
            "duathlon" | "duathlons" | "duatlon" => Self::Duathlon,
            "ski" | "skiing" | "skifahren" | "langlaufen" | "langrenn" | "skidor" | "esqui"
            | "hiihto" => Self::Ski,
            "row" | "rowing" | "rudern" | "roeien" | "aviron" | "rameur" | "canottaggio"
            | "rodd" => Self::Row,
            "paddle" | "paddling" | "paddleboarding" | "kayak" | "kayaking" | "canoe"
            | "canoeing" | "kajak" | "paddeln" => Self::Paddle,
            "strength" | "weights" | "gym" | "lifting" | "krafttraining" | "krachttraining"
            | "musculation" | "renfo" | "renforcement" | "fuerza" | "gimnasio" | "musculacao"
            | "palestra" | "styrka" | "styrke" | "styrketraning" | "styrketrening" | "silownia" => {
                Self::Strength
            }
            "yoga" | "pilates" | "joga" | "jooga" | "йога" => Self::Yoga,
            "transition" => Self::Transition,
            "other" => Self::Other,
            _ => return None,
        };
        Some(sport)
    }

    /// Returns the first sport that free text names, as in "Morning Run" or "Lockerer Dauerlauf".
    pub fn from_title(title: &str) -> Option<Self> {
        let name = NormalizedName::new(title);
        if let Some(sport) = name.iter_words().find_map(Self::from_word) {
            return Some(sport);
        }
        if name.contains_phrase("course_a_pied") {
            return Some(Self::Run);
        }
        find_by_stem(&name, &COMPOUND_STEMS).or(title.chars().find_map(Self::from_emoji))
    }

    /// Returns the sport of an export's activity type, as in "VirtualRide" or "Simbassäng".
    /// Known types that dropbag does not tell apart, such as "Elliptical", are [`Sport::Other`].
    pub fn from_type_name(type_name: &str) -> Option<Self> {
        let name = NormalizedName::new(type_name);
        // "Rower" is also Polish for a bicycle, which is what it means alone.
        if name.contains_phrase("indoor_rower") {
            return Some(Self::Row);
        }
        find_by_stem(&name, &TYPE_STEMS).or(name.iter_words().find_map(Self::from_word))
    }

    pub fn from_emoji(character: char) -> Option<Self> {
        match character {
            '🏃' => Some(Self::Run),
            '🚴' | '🚵' | '🚲' => Some(Self::Ride),
            '🏊' => Some(Self::Swim),
            '🚶' | '🥾' => Some(Self::Walk),
            '⛷' | '🎿' => Some(Self::Ski),
            '🚣' => Some(Self::Row),
            '💪' | '🏋' => Some(Self::Strength),
            '🧘' => Some(Self::Yoga),
            _ => None,
        }
    }

    /// The sports that make up a multisport. Empty for any other sport.
    pub fn get_legs(self) -> &'static [Self] {
        match self {
            Self::Triathlon => &[Self::Swim, Self::Ride, Self::Run],
            Self::Duathlon => &[Self::Run, Self::Ride],
            _ => &[],
        }
    }

    /// Parses an argument or a cell, such as "run", "Cycling", "open water swimming" or "trail".
    pub fn parse(name: &str) -> Result<Self, ParseError> {
        let key = text::normalize_key(name);
        if let Some(sport) = key.split('_').find_map(Self::from_word) {
            return Ok(sport);
        }
        // A surface implies a sport only if none is named: "trail ride" is a ride.
        for word in key.replace("cross_country", "xc").split('_') {
            match word {
                "trail" | "fell" | "xc" | "ultra" | "marathon" => return Ok(Self::Run),
                "gravel" => return Ok(Self::Ride),
                _ => {}
            }
        }
        if let Some(sport) = Self::from_title(name) {
            return Ok(sport);
        }
        let sports = Self::iter().filter(|&sport| sport != Self::Transition);
        let hint = text::suggest_name(name, sports.map(<&str>::from));
        Err(ParseError::invalid_value(name, "a sport", hint))
    }
}

fn find_by_stem(name: &NormalizedName, table: &[(Sport, &str)]) -> Option<Sport> {
    let (sport, _) = table.iter().find(|(_, stems)| name.contains_stem(stems))?;
    Some(*sport)
}
