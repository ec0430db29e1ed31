// Everything solid. Switches: GROUND, CUT_OUT, MACHINE, WRITHE, FINE; LAMPS is a count.
varying vec3 place, normal, steady, moon_place;
varying vec4 tint, fog, uv;

#ifdef VERTEX
uniform mat4 p3d_ModelMatrix, p3d_ViewProjectionMatrix, to_moon;
attribute vec4 p3d_Vertex, p3d_Color;
attribute vec4 p3d_MultiTexCoord0;  // z is baked firelight, w how much of the sky is open
attribute vec3 p3d_Normal;

void main() {
    vec4 local = p3d_Vertex;
#ifdef WRITHE
    float phase = eye.w * 1.5 + local.z * 0.75 + atan(local.y, local.x) * 2.0;
    local.xy += vec2(sin(phase), cos(phase * 0.8 + 1.0)) * local.z * 0.1;
#endif
    place = (p3d_ModelMatrix * local).xyz;
    normal = normalize(mat3(p3d_ModelMatrix) * p3d_Normal);
#ifdef CUT_OUT
    place.x += 0.035 * p3d_MultiTexCoord0.y * sin(eye.w * 1.4 + place.y * 0.6 + place.x * 0.4);
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(place, 1.0);
    moon_place = (to_moon * vec4(place + normal * 0.14 + MOON * 0.2, 1.0)).xyz;
    tint = p3d_Color;
    uv = vec4(p3d_MultiTexCoord0.xy, place.xy / GROUND_SIZE + 0.5);

    float flicker = 0.88 + 0.08 * sin(eye.w * 11.0 + place.x * 0.3) + 0.06 * sin(eye.w * 17.3 + place.y * 0.4);
    steady = sky_tint.rgb * (0.8 + 0.3 * normal.z + 0.12 * normal.x) * p3d_MultiTexCoord0.w
        + vec3(1.5, 0.5, 0.11) * p3d_MultiTexCoord0.z * flicker;

    vec3 way = place - eye.xyz;
    fog = vec4(haze(normalize(way)), fog_at(place));
#ifdef MACHINE
    fog.a *= 0.72;  // so that she looms, from anywhere in the village
#else
    fog.a = max(fog.a, smoothstep(0.6, 1.0, length(way) / haze_tint.w));
#endif
}

#else
uniform sampler2D p3d_Texture0, ground_map;
uniform sampler2DShadow moon_depth;
uniform vec4 lamp_place[LAMPS];  // w is 1 / its reach
uniform vec4 lamp_aim[LAMPS];    // w is the cosine of half its angle
uniform vec4 lamp_tint[LAMPS];

void main() {
    vec4 paint = texture2D(p3d_Texture0, uv.xy);
#ifdef CUT_OUT
    // Within arm's length a leaf would be a smear across the screen, so it shrinks away.
    if (paint.a < 0.42 + 0.6 * (1.0 - smoothstep(0.8, 1.3, distance(place, eye.xyz)))) discard;
#endif
#ifdef GROUND
    vec4 field = texture2D(ground_map, uv.zw);
    float grain = mix(mix(paint.r, paint.b, min(field.a * 2.0, 1.0)), paint.g, max(field.a * 2.0 - 1.0, 0.0));
    paint.rgb = field.rgb * grain * 2.0;
#endif
    paint.rgb *= tint.rgb;

    float moonlit = shadow2D(moon_depth, moon_place).r;
#ifdef FINE
    moonlit = (moonlit + shadow2D(moon_depth, moon_place + vec3(0.0003, 0.0001, 0.0)).r
        + shadow2D(moon_depth, moon_place + vec3(0.0001, 0.0003, 0.0)).r) / 3.0;
#endif
    vec3 light = steady + moon_tint.rgb * moonlit * max(dot(normal, MOON), 0.0);
    for (int i = 0; i < LAMPS; i++) {
        vec3 way = place - lamp_place[i].xyz;
        float closeness = inversesqrt(dot(way, way) + 0.01);
        way *= closeness;
        float cone = clamp((dot(way, lamp_aim[i].xyz) - lamp_aim[i].w) / (1.0 - lamp_aim[i].w), 0.0, 1.0);
        float left = max(1.0 - lamp_place[i].w / closeness, 0.0);
        light += lamp_tint[i].rgb * (cone * cone * left * left * (0.45 + 0.55 * max(-dot(way, normal), 0.0)));
    }
    // Light adds up as energy, and its square root is near enough what a screen wants.
    vec3 colour = paint.rgb * sqrt(light), glow = paint.rgb * 1.25;
#ifdef MACHINE
    vec3 facing = normalize(normal), look = normalize(place - eye.xyz);
    float rim = 1.0 - abs(dot(facing, look));
    float glint = pow(max(dot(reflect(look, facing), MOON), 0.0), 10.0);
    colour += sqrt(moon_tint.rgb) * paint.g * (rim * rim * rim * 0.6 + glint * 1.3 * moonlit);
    // A lens is dark at its edge and hot in the middle. Evenly bright, it would be a flat disc.
    float square_on = (1.0 - rim) * (1.0 - rim);
    vec3 lens = glow * (0.12 + square_on) + vec3(0.5, 0.55, 0.3) * pow(square_on, 9.0);
    glow = mix(glow, lens, step(0.9, tint.a));
#endif
    colour /= 1.0 + 0.25 * colour * colour;
    colour = mix(colour, glow, tint.a);
    gl_FragColor = vec4(framed(mix(colour, fog.rgb, fog.a * (1.0 - 0.7 * tint.a))), 1.0);
}
#endif
